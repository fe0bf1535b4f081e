import unicodedata
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenfaces.base.errors import EigenfacesError
from eigenfaces.base.names import clean_name, file_name, spreadsheet_text, suggest, terminal_text

any_text = st.text(st.characters(exclude_categories=()) | st.sampled_from("./\\ =\t\x1b\udceb"))
seeded = settings(derandomize=True, database=None, deadline=None)


def test_spellings_of_an_accent_are_one_name():
    assert clean_name(" Zoe\u0308\n") == clean_name("Zo\u00eb") == "Zo\u00eb"


@pytest.mark.parametrize("name", ["Ada_L", "O'Brien; --", "[red]x", "李", "می\u200cرود", "=1"])
def test_names_are_kept_as_they_stand(name):
    assert clean_name(name) == terminal_text(name) == name


@pytest.mark.parametrize("text", ["", " \t", "a\0b", "Zo\udceb", "a" * 256])
def test_names_that_cannot_be_stored(text):
    with pytest.raises(EigenfacesError, match="name"):
        clean_name(text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ada lovelace", "Ada Lovelace"),
        ("Ada", "Ada Lovelace"),
        ("Lovelace", "Ada Lovelace"),
        ("Zoe", "Zoë"),
        ("Bbo", "Bob"),
        ("Alan Turing", "Alan_Turing"),
    ],
)
def test_the_nearest_name_is_suggested(typed, meant):
    known = ["Ada Lovelace", "Alan_Turing", "Bob", "Zoë"]
    assert suggest(typed, known) == f"Did you mean '{meant}'?"


def test_nothing_far_is_suggested():
    assert suggest("Xerxes", ["Ada", "Bob"]) == suggest("Ada", []) == ""


def test_escape_codes_are_spelled_out():
    assert terminal_text("\x1b[2Ja\nb\x9b\u202e\udceb") == r"\x1b[2Ja\nb\x9b\u202e\xeb"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_formulas_become_text(text):
    assert spreadsheet_text(text) == f"'{text}"


@pytest.mark.parametrize(
    ("text", "safe"),
    [("Zoë O'Brien", "Zoë O'Brien"), ("../x", "_.._x"), ("con.txt", "_con.txt"), ("Jr.", "Jr_")],
)
def test_file_names(text, safe):
    assert file_name(text) == safe


@seeded
@given(any_text)
def test_any_text_is_inert_once_escaped(text):
    for shown in terminal_text(text), spreadsheet_text(text):
        assert not {unicodedata.category(letter) for letter in shown} & {"Cc", "Cs", "Zl", "Zp"}
    assert not spreadsheet_text(text).lstrip().startswith(tuple("=+-@"))


@seeded
@given(any_text, st.sampled_from([1, 100]))
def test_any_text_is_one_visible_path_component(text, repeats):
    name = file_name(text * repeats)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert len(name.encode()) <= 201
    assert not name.startswith(".")
    assert not name.endswith((".", " "))
