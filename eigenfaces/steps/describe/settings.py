"""The numbers that shape a view's features. A model file stores them all."""

from dataclasses import dataclass

from eigenfaces.steps.filters import CELL_SPREAD, DARK_LEVEL, ENERGY_FLOOR


@dataclass(frozen=True)
class Settings:
    """The defaults are those of model format 1, which did not store them, so they never change."""

    dark_level: float = DARK_LEVEL
    energy_floor: float = ENERGY_FLOOR
    cell_spread: float = CELL_SPREAD
    contrast_blur: float = 0.55
    """In pixels: the neighbourhood by whose energy a patch's weights are divided."""
    resemblance: float = 0.25
    """A patch less like a prototype than this does not count towards it."""
    grid: int = 12
    """Cells down and across a view."""
    blocks_down: int = 4
    blocks_across: int = 2
    """Across half a face, since the cells are folded."""
    near_side: float = 0.6
    """How much a turned head's fold favours the side that faces the camera."""
    dim_level: float = 0.0
    """The grey level at which a side of the face counts half in the fold. With 0, both count."""
