import random
import re

import pytest

from eigenfaces.base.errors import DatasetError
from eigenfaces.datasets.lfw import Pair, read_pairs

TEXT = "2\t1\nAda\t1\t12\nAda\t3\tAlan_M-T\t1\nZoë\t2\t530\nZoë\t1\tAda\t2\n"
FOLDS = [
    [
        Pair("Ada/Ada_0001.jpg", "Ada/Ada_0012.jpg", True),
        Pair("Ada/Ada_0003.jpg", "Alan_M-T/Alan_M-T_0001.jpg", False),
    ],
    [
        Pair("Zoë/Zoë_0002.jpg", "Zoë/Zoë_0530.jpg", True),
        Pair("Zoë/Zoë_0001.jpg", "Ada/Ada_0002.jpg", False),
    ],
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        file = tmp_path / "pairs.txt"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_pairs(file)

    return read


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.rstrip(),
        "\ufeff" + TEXT,
        *(TEXT.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", "\t\t\n", "\n \n")),
        *(TEXT.replace("\t", gap) for gap in (" ", "    ", "\xa0")),
        TEXT.replace("\t12", "\t0012"),
    ],
)
def test_lists_read_the_same_however_they_were_saved(read, text):
    assert read(text) == FOLDS


def test_a_pair_names_its_people():
    assert [pair.people for pair in FOLDS[0]] == [("Ada", "Ada"), ("Ada", "Alan_M-T")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: expected a header"),
        ("0\n", "line 1: expected a header"),
        ("9" * 5000, "line 1: expected a header"),
        ("\n\nname,imagenum1,imagenum2", "line 3: expected a header"),
        (TEXT.encode("utf-16"), "line 1: .* UTF-8"),
        (TEXT.encode("cp1252"), "line 4: .* UTF-8"),
        (TEXT + "Ada\t1\t2", "line 1: the header promises 4 pairs, but 5 follow"),
        (TEXT.replace("2\t1", "3\t1", 1), "line 1: the header promises 6 pairs, but 4 follow"),
        (TEXT.replace("\t12", "\tAlan\t1"), "line 2: expected one person"),
        (TEXT.replace("\t12", "\t0"), "line 2: expected one person"),
        (TEXT.replace("Alan_M-T\t", ""), "line 3: expected two people"),
        *((TEXT.replace("Alan_M-T", name), "line 3") for name in ("Ada", "..", "a/b", "a\\b")),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_malformed_list_names_the_file_and_line(read, content, message):
    with pytest.raises(DatasetError, match=rf"pairs\.txt, {message}"):
        read(content)


def test_missing_and_huge_files(read, tmp_path):
    with pytest.raises(DatasetError, match="gone: No such file"):
        read_pairs(tmp_path / "gone")
    with pytest.raises(DatasetError, match="over 20 MB"):
        read(b"\n" * 20_000_001)


def test_a_mutated_list_is_read_as_written_or_refused_by_line(read):
    rng = random.Random(0)
    refusals, readings = [], []
    for _ in range(1500):
        content = bytearray(TEXT.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content))
            pieces = [b"", b"\n", b"\t", b"7", b"/", b"x", rng.randbytes(1)]
            content[at : at + rng.randrange(3)] = rng.choice(pieces)
        try:
            readings.append((content, read(content)))
        except DatasetError as error:
            refusals.append(str(error))

    assert len(refusals) > 500
    assert all(re.search(r"pairs\.txt, line \d+: ", message) for message in refusals)
    assert len(readings) > 100
    for content, folds in readings:
        written = [line.split() for line in re.split("[\r\n]", content.decode()) if line.strip()]
        pairs = [pair for fold in folds for pair in fold]
        for pair, (name, number, *rest) in zip(pairs, written[1:], strict=True):
            other = name if len(rest) == 1 else rest[0]
            assert pair.first == f"{name}/{name}_{int(number):04}.jpg"
            assert pair.second == f"{other}/{other}_{int(rest[-1]):04}.jpg"
            assert pair.same == (name == other)
