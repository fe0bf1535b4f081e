"""How many faces the photos in ../shared/hard-cases hold. Each is the reference portrait."""

FACE_COUNTS = [
    ("dark.jpg", 1),
    ("tilted-30-beside-upright.jpg", 2),
    ("sideways-beside-upright.jpg", 2),
    ("upside-down-1080p.jpg", 1),
    ("sideways-no-tag-full-length.jpg", 1),
    ("panorama.jpg", 5),
    ("not-a-face.png", 0),
]
