"""The numbers that are fitted to a pair of networks, and kept beside their weights. `tapeless fit` writes them."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from ..core.arrays import Floats
from ..core.records import Record

CLUTTER = 2.0
"""Each false candidate counts this many times: a real table holds more things that look like models than a render."""


class Regression(Record):
    intercept: float
    weights: dict[str, float]

    def sums(self, features: Mapping[str, Floats]) -> Floats:
        return np.asarray(self.intercept + sum(self.weights.get(name, 0) * values for name, values in features.items()))

    def chances(self, features: Mapping[str, Floats]) -> Floats:
        return logistic(self.sums(features))


class Parameters(Record):
    kind: Literal["parameters"] = "parameters"
    format: Literal[1] = 1
    score_slope: float = Field(gt=0, description="Platt scaling: from a raw score's log-odds to a base's.")
    score_intercept: float
    centre_sigmas_in: dict[float, float] = Field(
        min_length=1, description="By score, in rising order: the detector's error on a 28 mm base, along each axis."
    )
    is_model: Regression = Field(description="Whether a footprint is a model.")
    is_model_in_scene: Regression = Field(description="The same, from that belief and what the scene network sees.")
    is_filled: Regression = Field(description="Whether a cell of a ranked block holds one.")
    place_sigmas_95: float = Field(gt=0, description="How many stated sigmas hold 95% of places.")
    angle_sigmas_95: float = Field(gt=0, description="The same, of rectangles' angles.")
    place_growth: Regression = Field(
        default=Regression(intercept=0, weights={}),
        description="The log of a further factor on a place's sigma, from how clearly its base is seen.",
    )

    def score(self, raw: ArrayLike) -> Floats:
        return logistic(self.score_slope * logit(raw, 1e-6) + self.score_intercept)

    def raw_score(self, score: float) -> float:
        return float(logistic((logit(score, 1e-6) - self.score_intercept) / self.score_slope))


def logit(chances: ArrayLike, least: float = 0.01) -> Floats:
    """Held to what a network can be sure of."""
    held = np.clip(np.asarray(chances, float), least, 1 - least)
    return np.asarray(np.log(held / (1 - held)))


def logistic(odds: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(odds, float))))
