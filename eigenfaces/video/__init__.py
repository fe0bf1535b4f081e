"""Who appears in a video or before a camera, and when."""

from eigenfaces.video.camera import Camera
from eigenfaces.video.files import VideoFile
from eigenfaces.video.sources import Video
from eigenfaces.video.tracks import Appearance
from eigenfaces.video.watching import watch

__all__ = ["Appearance", "Camera", "Video", "VideoFile", "watch"]
