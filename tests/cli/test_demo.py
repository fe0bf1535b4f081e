from PIL import Image

from tests.cli.helpers import run


def test_the_demo_names_people_and_leaves_the_users_files_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("EIGENFACES_GALLERY", str(tmp_path / "mine.gallery"))
    monkeypatch.setenv("EIGENFACES_MODEL", str(tmp_path / "mine.npz"))

    out = run("demo", "--out", tmp_path / "out").stdout

    rows = [list(map(int, line.split()[2:])) for line in out.splitlines() if line[:7] == "Person "]
    right = sum(row[1] for row in rows if row[0])
    strangers_named = sum(row[2] for row in rows if not row[0])
    assert [sum(row[1:]) for row in rows] == [5] * 13
    assert f"{right} of 45 named right" in out
    assert f"{strangers_named} of 20 named" in out
    assert right >= 36
    assert strangers_named <= 2
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    with Image.open(tmp_path / "out" / "eigenfaces-demo.png") as picture:
        assert picture.width > 13 * 92
