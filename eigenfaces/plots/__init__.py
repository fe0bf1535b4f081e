"""Pictures of what a model has learnt, and of why it answers as it does.

Each function returns a matplotlib figure, made without pyplot, so none needs a display.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eigenfaces.plots.components import plot_eigenfaces, plot_patches
    from eigenfaces.plots.gallery_map import plot_map
    from eigenfaces.plots.match import plot_match
    from eigenfaces.plots.reconstruction import plot_reconstruction
    from eigenfaces.plots.spectrum import plot_spectrum

__all__ = [
    "plot_eigenfaces",
    "plot_map",
    "plot_match",
    "plot_patches",
    "plot_reconstruction",
    "plot_spectrum",
]

_HOMES = {"plot_eigenfaces": "components", "plot_patches": "components", "plot_map": "gallery_map"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the web page can have ``heat`` without matplotlib.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES.get(name, name.removeprefix("plot_"))
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
