"""How rare a score is between two different people."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

_TRUSTED = 100  # scores above the last knot; fewer would give a noisy share
_SLOPE_SPAN = 30  # the slope is measured over this ratio of shares
_RAREST = -35.0  # so that no rate is ever 0


@dataclass(frozen=True, eq=False)
class Tail:
    """The share of different-person pairs that reach each of the rising ``scores``, as a log.

    Past the last knot the share falls by a factor of e for each ``scale``, as measured tails do.
    """

    scores: NDArray
    log_shares: NDArray
    scale: float

    @property
    def centre(self) -> float:
        return self.score_at(0.5)

    @property
    def spread(self) -> float:
        """The standard deviation, were the scores normal."""
        return max((self.score_at(0.16) - self.score_at(0.84)) / 2, 1e-6)

    def score_at(self, share: float) -> float:
        """The score that ``share`` of pairs reach."""
        beyond = max(self.log_shares[-1] - np.log(share), 0) * self.scale
        return float(np.interp(-np.log(share), -self.log_shares, self.scores) + beyond)

    def share(self, scores: ArrayLike) -> NDArray:
        scores = np.asarray(scores, float)
        beyond = np.maximum(scores - self.scores[-1], 0) / self.scale
        log_shares = np.interp(scores, self.scores, self.log_shares, left=0) - beyond
        return np.exp(np.maximum(log_shares, _RAREST))


def fit_tail(scores: NDArray) -> Tail:
    """Fit to scores of different people, by quantiles, so that a few wrong labels are harmless."""
    rarest = min(_TRUSTED / len(scores), 0.05)
    shares = np.concatenate([np.linspace(0.999, 0.5, 12)[:-1], np.geomspace(0.5, rarest, 40)])
    knots = np.quantile(scores, 1 - shares)
    common = min(_SLOPE_SPAN * rarest, 0.5)
    scale = (knots[-1] - np.quantile(scores, 1 - common)) / np.log(common / rarest)
    return Tail(knots, np.log(shares), max(float(scale), 1e-3))
