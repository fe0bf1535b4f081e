"""Which files are photos, judged by their first bytes."""

import io
import os
import re
import stat
from pathlib import Path

HEAD_BYTES = 64

# Each is long enough that a text file ("BMW parts", "P1 tasks") does not pass for a photo.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,11}avi[fs])",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PNM": rb"P[1-6f](\s+#|\s+\d+\s+[\d#])",
    "JPEG 2000": rb"\0\0\0\x0cjP  \r\n\x87\n|\xff\x4f\xff\x51",
}
_PATTERNS = {name: re.compile(pattern, re.DOTALL) for name, pattern in _SIGNATURES.items()}
# Pictures that are reported instead of read.
_UNSUPPORTED = {
    "JPEG XL": re.compile(rb"\xff\x0a|\0\0\0\x0cJXL "),
    "Photoshop": re.compile(rb"8BPS\0"),
    "camera RAW": re.compile(rb"II\*\0....CR|....ftypcrx |FUJIFILMCCD|IIR[OS]\x08|IIU\0", re.S),
}
_RAW_SUFFIX = re.compile(
    r"\.(3fr|arw|cr[23w]|dng|erf|iiq|kdc|mrw|nef|nrw|orf|pef|raf|rw[2l]|sr[2fw]|x3f)", re.I
)
_PHOTO_SUFFIX = re.compile(
    r"\.(jpe?g|jpe|jfif|mpo|png|hei[cf]|hif|avif|webp|tiff?|gif|bmp|p[bgpnf]m|jp2|j2k|jxl)", re.I
)


def photo_format(head: bytes) -> str | None:
    """The readable format whose signature starts ``head``."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(head)), None)


def unsupported_format(head: bytes, suffix: str) -> str | None:
    """The name of the format, if this is a kind of photo that cannot be read."""
    # Most RAW files are TIFFs whose first picture is a thumbnail, so only the suffix tells.
    if is_raw_suffix(suffix) and photo_format(head) in ("TIFF", None):
        return "camera RAW"
    return next((name for name, pattern in _UNSUPPORTED.items() if pattern.match(head)), None)


def is_photo_suffix(suffix: str) -> bool:
    """Whether a file so named is meant to be a photo."""
    return bool(_PHOTO_SUFFIX.fullmatch(suffix) or is_raw_suffix(suffix))


def is_raw_suffix(suffix: str) -> bool:
    """Whether a file so named holds a camera's undeveloped data."""
    return bool(_RAW_SUFFIX.fullmatch(suffix))


def open_file(path: Path) -> io.BufferedReader:
    """Open an ordinary file. Anything else raises OSError, as opening a pipe waits for ever."""
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        os.scandir(path).close()  # a folder that may not be listed says so itself
        raise OSError("it is a folder, not a photo")
    if not stat.S_ISREG(mode):
        raise OSError("it is a pipe or a device, not a file")
    return path.open("rb")
