"""The demo's picture: a column for each person, and the answer under every new photo."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from eigenfaces.recognizer.demo.trials import Trial

_PHOTO_WIDTH, _PHOTO_HEIGHT = 92, 112
_TAG_HEIGHT = 22
_GAP = 8
_MARGIN = 36
_BETWEEN_GROUPS = 28
_ENROLLED_TOP = 128
_NEW_TOP = _ENROLLED_TOP + _PHOTO_HEIGHT + _TAG_HEIGHT + 50
_ROW = _PHOTO_HEIGHT + _TAG_HEIGHT + _GAP

_PAPER, _INK, _FAINT, _RULE = "#ffffff", "#1b2430", "#5b6675", "#d9dee5"
# Ground and text. Blue and orange are as on annotated photos.
_TAGS = {
    "enrolled": (_INK, "white"),
    "right": ("#0072b2", "white"),
    "unknown": ("#e69f00", "black"),
    "wrong": ("#b3122e", "white"),
    "no face": (_RULE, _INK),
}


def draw_trials(trials: list[Trial]) -> Image.Image:
    """Every attempt of ``trials``, in which the enrolled people come first."""
    known = [trial for trial in trials if trial.enrolled]
    lefts = [
        _MARGIN + column * (_PHOTO_WIDTH + _GAP) + (0 if trial.enrolled else _BETWEEN_GROUPS)
        for column, trial in enumerate(trials)
    ]
    right, strangers_left = lefts[-1] + _PHOTO_WIDTH, lefts[len(known)]
    bottom = _NEW_TOP + _ROW * len(trials[0].attempts)
    picture = Image.new("RGB", (right + _MARGIN, bottom + 44), _PAPER)
    draw = ImageDraw.Draw(picture)

    def write(x: float, y: float, text: str, size: int, ink: str, anchor: str = "ls") -> None:
        draw.text((x, y), text, ink, ImageFont.load_default(size), anchor)

    def card(x: int, y: int, photo: Path, text: str, kind: str) -> None:
        with Image.open(photo) as face:
            picture.paste(face, (x, y))
        ground, ink = _TAGS[kind]
        top = y + _PHOTO_HEIGHT
        draw.rectangle((x, top, x + _PHOTO_WIDTH - 1, top + _TAG_HEIGHT - 1), ground)
        write(x + _PHOTO_WIDTH / 2, top + _TAG_HEIGHT / 2, text, 14, ink, "mm")

    for x, trial in zip(lefts, trials, strict=True):
        if trial.enrolled:
            card(x, _ENROLLED_TOP, trial.enrolled[0], trial.name, "enrolled")
        for row, attempt in enumerate(trial.attempts):
            text = attempt.name or attempt.verdict
            card(x, _NEW_TOP + row * _ROW, attempt.photo, text, attempt.verdict)

    empty = strangers_left, _ENROLLED_TOP, right - 1, _ENROLLED_TOP + _ROW - _GAP - 1
    draw.rounded_rectangle(empty, 6, outline=_RULE, width=2)
    middle = (empty[0] + empty[2]) / 2, (empty[1] + empty[3]) / 2
    write(*middle, "Nobody enrolled these people", 16, _FAINT, "mm")

    strangers = trials[len(known) :]
    named = f"{sum(trial.count('right') for trial in known)} of {_attempts(known)} named right"
    mistaken = f"{sum(trial.count('wrong') for trial in strangers)} of {_attempts(strangers)} named"
    enrolled = f"Enrolled, from {len(known[0].enrolled)} photos each"
    write(_MARGIN, 62, "Names for the people it knows, and unknown for the rest", 30, _INK)
    write(_MARGIN, _ENROLLED_TOP - 12, enrolled, 18, _INK)
    write(_MARGIN, _NEW_TOP - 12, f"New photos of them: {named}", 18, _INK)
    write(strangers_left, _NEW_TOP - 12, f"Strangers: {mistaken}", 18, _INK)
    credit = "Photos: the ORL Database of Faces, Olivetti Research Laboratory, Cambridge"
    write(_MARGIN, bottom + 18, credit, 13, _FAINT)
    return picture


def _attempts(trials: list[Trial]) -> int:
    return sum(len(trial.attempts) for trial in trials)
