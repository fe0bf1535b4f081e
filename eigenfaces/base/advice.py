"""What a user can do about a message, which depends on the way they came in.

A message states its facts and then quotes an ``Advice``, as worded for Python. The command line
and the page put their own words in its place, in errors, warnings and notes alike.
"""

from collections.abc import Mapping
from enum import StrEnum


class Advice(StrEnum):
    ENROL_FIRST = "Enrol people first, with Recognizer.enroll."
    ENROL_MORE = "Enrol more people and photos."
    OTHER_GALLERY = "Give Recognizer another file."
    FIND_MODEL = 'Say where it is with model=FILE, or use model="shipped".'
    UNCALIBRATED = "A model trained on more people would be safer."
    NO_DETECTOR = 'If the picture is one face, try detector="none".'
    MERGE = "If the two are one person, pass merge=True."
    CHOOSE_FACE = "choose one with box= (recognize gives the boxes)"
    REMOVE_PHOTO = "if that is wrong, take it away with remove(name, photo=path)"
    REPLACE = "replace=True drops that one"


def reworded(message: str, words: Mapping[Advice, str]) -> str:
    """``message`` with ``words`` for its advice. Advice that has none there is left out."""
    for advice in Advice:
        message = message.replace(f" {advice}", f" {words[advice]}" if advice in words else "")
    return message
