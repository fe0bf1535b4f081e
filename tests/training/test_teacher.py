"""The parts of the shipped model's build that only data_scripts/ has."""

from types import SimpleNamespace

import calibration
import numpy as np
from regression import Recipe, Regression
from sklearn.linear_model import Ridge
from splices import Splices
from weights import FOLDS, Bank

from eigenfaces.steps.decide.reference import unrelated_scores
from tests.steps.decide.helpers import people


def test_a_map_without_a_fold_is_the_ridge_regression_on_the_other_folds():
    rng, count = np.random.default_rng(0), 320
    weights, spliced = rng.normal(1, 1, (3, count, 12)), rng.normal(1, 1, (80, 12))
    faces = SimpleNamespace(
        people=np.arange(count) // 2,
        families=np.arange(count) // 4,
        taught=rng.random((count, 104)),
    )
    bank = Bank((), (), np.arange(count), count, weights)
    splices = Splices(spliced, rng.random((80, 104)), np.arange(80) % FOLDS)
    recipe = Recipe(ridge=0.1, copy_weight=0.3, splice_weight=0.7, own_share=0, power=1)
    fitted = Regression(faces, bank, splices).fit(recipe, without=2)

    kept, extra = faces.families % FOLDS != 2, splices.folds != 2
    means = faces.taught.reshape(-1, 2, 104).mean(axis=1).repeat(2, axis=0)
    x = np.vstack([*weights[:, kept], spliced[extra]])
    y = np.vstack([means[kept]] * 3 + [splices.taught[extra]])
    shares = np.repeat([1, 0.3, 0.3, 0.7], [kept.sum()] * 3 + [extra.sum()])
    oracle = Ridge(0.1 * (shares @ x**2).mean()).fit(x, y, shares)
    axes = np.linalg.svd(means - means.mean(axis=0))[2][:100]
    expected = (oracle.predict(spliced) - means.mean(axis=0)) @ axes.T
    found = spliced @ fitted.matrix.T + fitted.offset
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-4)


def test_corrections_bring_a_rare_and_alike_kind_to_the_common_kinds_rate(monkeypatch):
    monkeypatch.setattr(calibration, "KINDS", {"common": 1200, "rare": 150})
    monkeypatch.setattr(calibration, "GROWN", {"common": 1200})
    rng = np.random.default_rng(0)
    common, rare = people(1200, 1, rng)[:, 0], people(800, 1, rng, camera=1.0)[:, 0]
    kinds = np.repeat(["common", "rare"], [1200, 400])
    numbers = np.arange(1600)
    known = calibration.Strangers(np.vstack([common, rare[:400]]), kinds, numbers % FOLDS, numbers)
    cohort, reference = calibration.calibrate(known)

    def passed(cohort):
        scores = unrelated_scores(cohort.profiles(rare[400:]), np.arange(400))
        return np.mean(reference.tail.share(scores) <= 0.01)

    assert passed(type(cohort)(cohort.vectors)) > 0.03
    assert 0.003 < passed(cohort) < 0.02
