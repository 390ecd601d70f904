import shutil

import numpy as np
import pytest

from tapeless.cli import run
from tapeless.core.refusal import Refusal
from tapeless.models.detector import SHIPPED_WEIGHTS, open_detector
from tapeless.models.parameters import Parameters, logistic
from tapeless.tuning.parameters import HELD, fit_quantile, fit_regression


@pytest.mark.parametrize("false_weight", [1, 3])
def test_a_regression_finds_the_odds_that_made_its_labels(false_weight):
    chance = np.random.default_rng(0)
    a, b = chance.normal(size=(2, 5000))
    labels = chance.random(5000) < logistic(0.5 + 2 * a - b)
    fitted = fit_regression([{"a": x, "b": y} for x, y in zip(a, b, strict=True)], labels, false_weight)
    assert fitted.intercept == pytest.approx(0.5 - np.log(false_weight), abs=0.15)
    assert fitted.weights == pytest.approx({"a": 2, "b": -1}, abs=0.15)


def test_a_quantile_holds_its_share_of_the_clear_and_of_the_unclear():
    chance = np.random.default_rng(0)
    blur = chance.uniform(0, 3, 8000)
    logs = np.log(chance.rayleigh(np.exp(0.6 * blur)))
    holds = logs < fit_quantile({"blur": blur}, logs).sums({"blur": blur})
    assert [holds[blur < 1].mean(), holds[blur > 2].mean()] == pytest.approx([HELD, HELD], abs=0.015)


def test_parameters_with_no_growth_leave_errors_as_they_are():
    stored = open_detector("cpu").parameters.model_dump(exclude={"place_growth"})
    assert Parameters.model_validate(stored).place_growth.sums({"score": np.ones(2)}).tolist() == [0, 0]


def test_labels_of_one_kind_are_refused():
    with pytest.raises(Refusal, match="too little"):
        fit_regression([{"a": 1.0}] * 3, np.zeros(3, bool))


def test_a_score_turns_back_into_the_raw_one():
    parameters = open_detector("cpu").parameters
    assert [parameters.raw_score(parameters.score(raw)) for raw in (0.03, 0.5, 0.97)] == pytest.approx(
        [0.03, 0.5, 0.97]
    )


@pytest.mark.slow
def test_fitting_to_a_few_tables_comes_near_the_shipped_parameters(tmp_path):
    weights = shutil.copy(SHIPPED_WEIGHTS.with_suffix(".onnx"), tmp_path / "mine.onnx")
    assert run(["fit", str(weights), "--tables", "6", "--seed", "1"]) == 0
    fitted, shipped = open_detector("cpu", weights).parameters, open_detector("cpu").parameters
    assert fitted != shipped
    assert fitted.score([0.3, 0.6, 0.9]) == pytest.approx(shipped.score([0.3, 0.6, 0.9]), abs=0.15)
    assert fitted.is_model.weights.keys() == shipped.is_model.weights.keys()
    assert fitted.is_filled.weights.keys() == shipped.is_filled.weights.keys()
    assert fitted.is_model.weights["inspector"] == pytest.approx(shipped.is_model.weights["inspector"], abs=0.25)
