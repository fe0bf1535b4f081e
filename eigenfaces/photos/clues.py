"""What the name of a file or folder suggests: a person, a date, a group, or nothing."""

import re

from eigenfaces.base.names import plain_letters

_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?"
)
_YEAR = r"(19|20)\d\d"
_DATED = re.compile(
    rf"{_YEAR}(\d\d\d\d)?( .*)?|\D+ {_YEAR}|(\d\d? )?(\d\d?|{_MONTH}) (\d\d? )?{_YEAR}"
    r"|dcim|camera( roll)?|\d\d\d ?(apple|andro|canon|nikon|msdcf|olymp|gopro|media|fuji|pana)"
)
_GENERIC = re.compile(
    r"(img|image|photo|pic|picture|face|selfie|portrait|profile|avatar|headshot|scan|screenshot"
    r"|untitled|unnamed|unknown|download|front|left|right|side|cover|folder|thumbnail|group|test"
    r"|reference|fullsizerender|new|old|more|other|misc|extra|edited|original|raw|export)s?( copy)?"
)
_GROUP_WORD = re.compile(
    r"\b(family|families|friends|relatives|staff|colleagues|employees|team|class|students|pupils"
    r"|members|guests|people|persons|known|work|school|photos|pictures|images|faces|dataset"
    r"|enrol|enroll|train|training|test)\b"
)


def is_dated(text: str) -> bool:
    """A folder that says when photos were taken, or by what camera: "2019-07", "100APPLE"."""
    return bool(_DATED.fullmatch(plain_letters(text)))


def is_group(text: str) -> bool:
    """A folder for several people: "family", "Class 4b"."""
    return bool(_GROUP_WORD.search(plain_letters(text)))


def is_generic(text: str) -> bool:
    """A word that people and programs use for any picture: "selfie", "edited"."""
    return bool(_GENERIC.fullmatch(plain_letters(text)))


def may_be_name(text: str) -> bool:
    """Words without digits, as in "Ada Lovelace" or "ada" but not "IMG_0001" or "selfie"."""
    letters = plain_letters(text)
    return not (re.search(r"\d|^[a-z]?$", letters) or is_generic(text))


def is_full_name(text: str) -> bool:
    """At least two words, the first and last of them capitalised."""
    words = text.replace("_", " ").split()
    return may_be_name(text) and len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()


def is_named_after(stem: str, folder: str) -> bool:
    """Whether a file repeats its folder's name, as in "Ada/ada_01.jpg"."""
    name, letters = plain_letters(folder), plain_letters(stem)
    if is_generic(folder) or (is_group(folder) and not is_full_name(folder)):
        return False  # "img/img_01.jpg"
    if is_full_name(stem):
        return letters == name  # not "Byron/Byron Ada.jpg"
    return letters.startswith(name) and not letters[len(name) :][:1].isalpha()
