"""Who appears in a video or before a camera, and when."""

from eigenfaces.video.sources import Camera, Video, VideoFile
from eigenfaces.video.tracks import Appearance
from eigenfaces.video.watching import watch

__all__ = ["Appearance", "Camera", "Video", "VideoFile", "watch"]
