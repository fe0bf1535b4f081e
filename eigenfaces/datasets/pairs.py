"""LFW's lists of photo pairs.

A header gives the number of folds, if there are several, and a count. Each fold is that many
lines of ``Name 1 2`` (one person), then as many of ``Name 1 Other 2`` (two people).
"""

import re
from dataclasses import dataclass
from pathlib import Path

from eigenfaces.base.errors import DatasetError

_NUMBER = r"0*([1-9][0-9]{0,5})"
_NAME = r"([^\W\d][\w'.-]*)"  # becomes a folder's name, so it can be neither a path nor ".."
_HEADER = re.compile(rf"(?:{_NUMBER} )?{_NUMBER}")
_SAME = re.compile(rf"{_NAME} {_NUMBER} {_NUMBER}")
_DIFFERENT = re.compile(rf"{_NAME} {_NUMBER} (?!\1 ){_NAME} {_NUMBER}")
_LARGEST = 20_000_000  # bytes; the official lists are under 0.2 MB


@dataclass(frozen=True)
class Pair:
    """Two photos, each as ``Name/Name_0001.jpg`` under lfw_funneled."""

    first: str
    second: str
    same: bool

    @property
    def people(self) -> tuple[str, str]:
        return self.first.partition("/")[0], self.second.partition("/")[0]


def read_pairs(file: Path) -> list[list[Pair]]:
    """The pairs of each fold, in the file's order."""
    (start, header), *lines = _lines(file) or [(1, "")]
    if not (counts := _HEADER.fullmatch(header)):
        raise _unexpected(file, start, header, "a header such as '500' or '10 300'")
    half = int(counts[2])
    total = int(counts[1] or 1) * 2 * half
    pairs = [
        _pair(file, number, line, same=index // half % 2 == 0)
        for index, (number, line) in enumerate(lines[:total])
    ]
    if len(lines) != total:
        raise DatasetError(
            f"{file}, line {start}: the header promises {total} pairs, but {len(lines)} follow."
        )
    return [pairs[first : first + 2 * half] for first in range(0, total, 2 * half)]


def _lines(file: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers, and one space between their fields."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            text = stream.read(_LARGEST + 1)
    except OSError as error:
        raise DatasetError(f"{file}: {error.strerror}") from error
    if len(text) > _LARGEST:
        raise DatasetError(f"{file}: over {_LARGEST // 10**6} MB, too large for a list of pairs.")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _pair(file: Path, number: int, line: str, same: bool) -> Pair:
    if same and (found := _SAME.fullmatch(line)):
        return Pair(_photo(found[1], found[2]), _photo(found[1], found[3]), same)
    if not same and (found := _DIFFERENT.fullmatch(line)):
        return Pair(_photo(found[1], found[2]), _photo(found[3], found[4]), same)
    expected = "one person, as in 'Name 1 2'" if same else "two people, as in 'Name 1 Other 2'"
    raise _unexpected(file, number, line, expected)


def _photo(name: str, number: str) -> str:
    return f"{name}/{name}_{number:0>4}.jpg"


def _unexpected(file: Path, number: int, line: str, expected: str) -> DatasetError:
    hint = " Save the file as UTF-8." if "\ufffd" in line or "\0" in line else ""
    return DatasetError(f"{file}, line {number}: expected {expected}, got {line[:80]!r}.{hint}")
