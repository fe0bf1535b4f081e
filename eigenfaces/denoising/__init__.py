"""Take the noise out of the faces in a photo, and leave the rest as it is."""

from eigenfaces.denoising.faces import CleanedFace, Denoised, denoise
from eigenfaces.denoising.picture import side_by_side

__all__ = ["CleanedFace", "Denoised", "denoise", "side_by_side"]
