"""How many components to keep."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Goal:
    """Keep ``most`` axes, or fewer if their squares add up to ``enough``.

    An axis's *square* is the sum of the squared projections on it: n − 1 times its variance.
    """

    most: int
    enough: float | None = None

    def count(self, squares: NDArray) -> int:
        """How many axes to keep, given the leading squares. More than were given if too few."""
        if self.enough is None:
            return self.most
        falling_short = int(np.sum(np.cumsum(squares, dtype=np.float64) < self.enough))
        return min(falling_short + 1, self.most)


def make_goal(n_components: int | float | None, shape: tuple[int, ...], total: float) -> Goal:
    """Check a request against data of this shape, whose squares add up to ``total``."""
    n, d = shape
    if n < 2:
        raise ValueError(f"PCA needs at least 2 rows to measure a variance, got {n} sample(s).")
    if n_components is None:
        return Goal(min(n, d))
    if isinstance(n_components, Integral) and not isinstance(n_components, bool):
        if not 1 <= n_components <= min(n, d):
            raise ValueError(
                f"Asked for {n_components} components, but {n} rows of {d} columns "
                f"give between 1 and {min(n, d)}."
            )
        return Goal(int(n_components))
    if isinstance(n_components, Real) and 0 < n_components < 1:
        return Goal(min(n, d), enough=float(n_components) * total)
    raise ValueError(
        "n_components must be a whole number, a fraction of the variance above 0 and below 1, "
        f"or None for all. Got {n_components!r}."
    )
