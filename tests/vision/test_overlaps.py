"""A large base, of which the networks also take a part for a small one."""

import numpy as np
import pytest

from support.fitting import BLANK, CAMERA, PARAMETERS, R25, agreeing, seen
from tapeless import ask
from tapeless.calibration.calibration import Calibration
from tapeless.core.bases import Round
from tapeless.core.table import Mat, Table
from tapeless.vision.fitting.fit import Fitter
from tapeless.vision.levels import as_model

R50 = Round(diameter_mm=50)
FITTER = Fitter(BLANK, CAMERA, agreeing, PARAMETERS)


def footprint(base, x, belief, wide_score=0.9, score=0.9):
    (found,) = FITTER.candidates(seen(base, x, 10), ())
    found.belief, found.context_score, found.score = belief, wide_score, score
    return found


@pytest.mark.parametrize(
    ("small", "large", "base", "other_base"),
    [
        ((0.95, 0.1), (0.9, 0.9), R50, R25),
        ((0.95, 0.9), (0.9, 0.1), R25, R50),
        ((0.8, 0.1), (0.6, 0.9), R25, R50),
        ((0.95, 0.1), (0.55, 0.9), R25, None),
        ((0.6, 0.1), (0.45, 0.9), R25, None),
        ((1.0, 0.1), (0.95, 0.9), R25, None),
    ],
    ids=["wide view for it", "wide view against", "less sure", "far less sure", "doubtful", "the small one is named"],
)
def test_a_larger_rival_takes_the_place_or_is_the_other_size(small, large, base, other_base):
    (kept,) = FITTER.finished([footprint(R25, 10.3, *small), footprint(R50, 10, *large)])
    assert (kept.base, kept.other_base, "size" in kept.doubts) == (base, other_base, other_base is not None)


def test_one_large_base_never_replaces_two_models():
    pair = [footprint(R25, x, 0.95, wide_score=0.1) for x in (9.5, 10.5)]
    kept = FITTER.finished([*pair, footprint(R50, 10, 0.94)])
    assert [(each.base, each.doubts) for each in kept] == [(R25, set())] * 2


@pytest.mark.parametrize(
    ("belief", "score", "has_comrade", "verdict"),
    [
        (0.97, 0.97, False, "no"),
        (0.6, 0.9, False, "too_close"),
        (0.9, 0.5, False, "too_close"),
        (0.6, 0.5, True, "no"),
        (1, 0.5, False, "no"),
    ],
)
def test_an_unclear_loner_gets_no_firm_ruling_that_a_larger_base_would_overturn(belief, score, has_comrade, verdict):
    calibration = Calibration(CAMERA, Mat(width_in=20, depth_in=20), "given", np.full((3, 3), 0.02))
    found = FITTER.finished([footprint(R25, 6, 0.99, score=0.99), footprint(R25, 12, belief, score=score)])
    models = [
        as_model(calibration, PARAMETERS, 0, f"m{n}", None, each, found if has_comrade else [each])
        for n, each in enumerate(found)
    ]
    question = {"ask": "range", "from": "m0", "to": "m1", "range_in": 6 - 25 / 25.4 - 0.35}
    assert ask(Table(mat=calibration.mat, models=models), question).verdict == verdict
