"""People's names, and how any text stays text in a terminal, a spreadsheet or a file name."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from eigenfaces.base.errors import EigenfacesError

MAX_NAME_LENGTH = 255

# Python keeps the bytes of a file name that are not valid text as lone surrogates.
_SURROGATES = r"\ud800-\udfff"
# Control codes, line separators, and the marks that reverse the text after them. The joiners
# U+200C and U+200D are absent because Persian and Indic spelling needs them.
_CONTROLS = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
_UNPRINTABLE = re.compile(f"[{_CONTROLS}{_SURROGATES}]")
_FILE_NAME_BYTES = 200  # file systems allow 255; the rest is for a number and a suffix


def clean_name(text: str) -> str:
    """The one spelling under which a name is stored: accents composed, ends trimmed."""
    name = unicodedata.normalize("NFC", text).strip()
    if not name:
        raise EigenfacesError("A name cannot be empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise EigenfacesError(
            f"The name '{terminal_text(name[:30])}...' is over {MAX_NAME_LENGTH} characters long."
        )
    if re.search(rf"[\x00{_SURROGATES}]", name):
        raise EigenfacesError(
            f"The name '{terminal_text(name)}' is not valid text. Spell it again in UTF-8."
        )
    return name


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence offering the known name most like ``name``, or "" if none is close."""
    wanted = plain_letters(name)
    spellings = {plain_letters(other): other for other in known}
    close = difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.8)
    # "Ada" is far from "Ada Lovelace" letter by letter, but is surely what was meant.
    close = close or [other for other in spellings if wanted and f" {wanted}" in f" {other}"]
    close = close or difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.6)
    return f"Did you mean '{terminal_text(spellings[close[0]])}'?" if close else ""


def plain_letters(text: str) -> str:
    """``text`` without case, accents or punctuation, for loose comparison."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\W_]+", " ", bare).strip()


def terminal_text(text: str) -> str:
    """``text`` on one line, with whatever a terminal would obey spelled out, as in ``\\x1b``."""
    return _UNPRINTABLE.sub(_spelled_out, text)


def spreadsheet_text(text: str) -> str:
    """``text`` for a CSV cell, with an apostrophe before anything that would run as a formula."""
    text = terminal_text(text)  # CSV is printed too
    # Some spreadsheets skip leading spaces, and take full-width signs for the plain ones.
    formula = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if formula else text


def file_name(text: str) -> str:
    """``text`` as one visible path component that Linux, macOS and Windows all accept."""
    import pathvalidate  # slow to import, and few runs write files

    name = _UNPRINTABLE.sub("_", unicodedata.normalize("NFC", text)).strip()
    name = re.sub(r"[.\s]$", "_", name.encode()[:_FILE_NAME_BYTES].decode(errors="ignore"))
    keep = pathvalidate.handler.ReservedNameHandler.as_is
    name = pathvalidate.sanitize_filename(name, "_", reserved_name_handler=keep)
    # No stem hides the file, and Windows keeps some stems, such as "con", for devices.
    return name if pathvalidate.is_valid_filename(name.split(".")[0].strip()) else f"_{name}"


def _spelled_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else ascii(match[0])[1:-1]


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 photo" and "1,200 photos"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
