"""Small folders to evaluate, made of the demo's faces."""

from itertools import combinations

from PIL import Image

from tests.recognizer.helpers import FACES, copy, photo

EVERYONE = sorted(folder.name for folder in FACES.iterdir() if folder.is_dir())


def fill(folder, people, numbers):
    """A folder per person, with those of their photos."""
    for person in people:
        for number in numbers:
            copy(photo(person, number), folder / person / f"{number}.png")
    return folder


def album(folder):
    """Three people enrolled from two photos and tested on two more, and two strangers."""
    fill(folder / "enroll", EVERYONE[:3], (1, 2))
    fill(folder / "known", EVERYONE[:3], (3, 4))
    fill(folder / "strangers", EVERYONE[3:5], (1,))
    return folder


def small_lfw(home, newline="\n"):
    """Four folds of three people, who have four photos each. The fourth is in no pair."""
    for person in EVERYONE[:12]:
        (home / "lfw_funneled" / person).mkdir(parents=True)
        for number in (1, 2, 3, 4):
            with Image.open(photo(person, number)) as face:
                face.save(lfw_photo(home, person, number), quality=95)
    folds = [EVERYONE[start : start + 3] for start in range(0, 12, 3)]
    lines = [
        [f"{person}\t1\t2" for person in fold]
        + [f"{one}\t3\t{other}\t3" for one, other in combinations(fold, 2)]
        for fold in folds
    ]
    every_line = [line for fold in lines for line in fold]
    (home / "pairs.txt").write_text("\n".join(["4\t3", *every_line, ""]), newline=newline)
    (home / "pairsDevTest.txt").write_text("\n".join(["3", *lines[0], ""]), newline=newline)
    return home


def lfw_photo(home, person, number):
    return home / "lfw_funneled" / person / f"{person}_{number:04}.jpg"
