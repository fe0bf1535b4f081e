import csv
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from eigenfaces import datasets
from eigenfaces.base.errors import DatasetError
from eigenfaces.datasets.lfw import read_pairs
from eigenfaces.evaluation import lfw, splits
from eigenfaces.evaluation.splits import Split
from tests.cli.helpers import run, run_json
from tests.evaluation.helpers import EVERYONE, lfw_photo, small_lfw
from tests.recognizer.helpers import blank


@pytest.fixture(params=["\r\n"])
def home(tmp_path, monkeypatch, request):
    """A small stand-in for LFW, which the commands use in place of the download."""
    folder = small_lfw(tmp_path / "lfw_home", request.param)
    monkeypatch.setattr(datasets, "fetch_lfw", lambda progress: folder)
    return folder


def people(pairs):
    return {name for pair in pairs for name in pair.people}


def scores(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_no_official_fold_shares_a_person_with_its_training_or_threshold(shared):
    folds = read_pairs(shared / "lfw-protocols" / "pairs.txt")
    plans = list(lfw.plan_folds(folds))
    assert [plan.test for plan in plans] == folds
    for plan in plans:
        tested, threshold = people(plan.test), people(plan.threshold)
        assert not (tested & plan.fitted or tested & threshold or threshold & plan.fitted)
        assert sum(people(fold) <= plan.fitted for fold in folds) == 8


def test_folds_that_share_a_person_are_refused(home):
    folds = read_pairs(home / "pairs.txt")
    with pytest.raises(DatasetError, match="no person in two"):
        list(lfw.plan_folds([*folds, folds[0]]))


def test_view_2_fits_only_on_other_folds_people_and_describes_once(home, monkeypatch):
    calls = defaultdict(list)

    def watch(name):
        real = getattr(lfw, name)

        def watched(*arguments, **options):
            calls[name].append(arguments)
            return real(*arguments, **options)

        monkeypatch.setattr(lfw, name, watched)

    for name in ("describe_faces", "fit_projection", "fit_cohort", "best_threshold"):
        watch(name)

    small = Path(__file__).parents[1] / "model/fixtures/version-2-pixels.npz"
    options = "--view", 2, "--model", small, "--scores", home / "s.csv"
    (record,) = run_json("evaluate", "lfw", *options)

    assert len(calls["describe_faces"]) == 1
    folds = [EVERYONE[start : start + 3] for start in range(0, 12, 3)]
    for name in ("fit_projection", "fit_cohort"):
        fitted = [sorted(arguments[-1]) for arguments in calls[name]]
        assert fitted == [sorted(4 * (folds[fold - 2] + folds[fold - 1])) for fold in range(4)]
    rows = scores(home / "s.csv")
    right = np.reshape([row["same"] == row["accepted"] for row in rows], (4, 6)).mean(axis=1)
    assert record["folds"] == pytest.approx(right)
    assert record["accuracy"] == pytest.approx(right.mean())
    assert record["standard_error"] == pytest.approx(stats.sem(right))
    tested = np.reshape([float(row["score"]) for row in rows], (4, 6))
    assert all(tested[:, :3].mean(axis=1) > tested[:, 3:].mean(axis=1))
    for own, (balanced, _) in zip(tested, calls["best_threshold"], strict=True):
        assert not np.allclose(own, balanced, atol=0.01)


@pytest.mark.parametrize("home", ["\n", "\r\n"], indirect=True)
def test_view_1_decides_as_verify_does(home):
    (record,) = run_json("evaluate", "lfw", "--scores", home / "s.csv")
    rows = scores(home / "s.csv")
    for row in rows:
        photos = (home / "lfw_funneled" / row[side] for side in ("first", "second"))
        (verdict,) = run_json("verify", *photos, "--false-accept-rate", 0.05)
        assert float(row["score"]) == pytest.approx(verdict["score"], abs=0.02)
        assert (row["accepted"] == "true") == verdict["same"]
    assert record["counts"]["accuracy"] == [sum(r["same"] == r["accepted"] for r in rows), 6]


def test_no_face_takes_the_centre_and_an_unreadable_photo_is_wrong(home):
    blank().save(lfw_photo(home, EVERYONE[0], 1))
    lfw_photo(home, EVERYONE[1], 3).write_bytes(b"")  # in two pairs of different people
    files = ("--scores", home / "s.csv", "--report", home / "r.html")
    (record,) = run_json("evaluate", "lfw", *files, code=1)
    rows = scores(home / "s.csv")
    assert [bool(row["score"]) for row in rows] == [True, True, True, False, True, False]
    right = sum(row["same"] == row["accepted"] for row in rows if row["score"])
    assert (record["accuracy"], record["no_face"]) == (right / 6, 1 / 6)
    assert "No face found (1)" in (home / "r.html").read_text(encoding="utf-8")


def test_missing_photos_are_an_error(home):
    shutil.rmtree(home / "lfw_funneled")
    assert "no photo can be read" in run("evaluate", "lfw", code=1).stderr


def test_the_scikit_learn_task_reports_accuracy(home, monkeypatch):
    enrolled, known = ([(p, lfw_photo(home, p, n)) for p in EVERYONE[:3]] for n in (1, 2))
    misfiled = (EVERYONE[0], lfw_photo(home, EVERYONE[1], 3))
    monkeypatch.setattr(splits, "sklearn_split", lambda _: Split(enrolled, [*known, misfiled], []))
    assert run_json("evaluate", "sklearn-lfw")[0]["accuracy"] == 3 / 4
    assert "whole photos" in run("evaluate", "sklearn-lfw").stdout
