"""Fits `Parameters` in the order in which a scan uses them, each on what the ones before it give."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.optimize import minimize

from ..core.arrays import Floats, Mask
from ..core.bases import Rect
from ..core.refusal import Refusal
from ..models.detections import CERTAIN, CLEAR, LIKELY, UNLIKELY, Detections
from ..models.detector import Detector
from ..models.parameters import CLUTTER, Parameters, Regression, logit
from ..vision.fitting.footprints import Footprint, centres_in
from ..vision.fitting.inspection import error_growths
from ..vision.fitting.overlaps import without_overlaps
from ..vision.fitting.scoring import SURE, clarity_features
from .tables import RenderedTable

ON_THE_BASE = 0.4
"""In widths: a detection this near a true base is of it."""
SCORE_STEPS = (UNLIKELY, LIKELY, CLEAR, CERTAIN, 0.985)
RAYLEIGH_MEDIAN = 1.177
RIDGE = 3.0
"""The weight of the squares of a regression's weights, against the log-likelihood."""
UNFAMILIAR, DRAWS = 2.5, 4
"""The noise, in log-odds, added to a belief before the scene network's say is fitted, and how often it is drawn.
The detector has seen only renders, so it errs more on photos than here, and the pretrained backbone does not."""
HELD = 0.965
"""A little more than the 95% stated, since real photos are rougher than renders."""


def fit_parameters(
    detector: Detector, tables: Sequence[RenderedTable], club_tables: Sequence[RenderedTable]
) -> Parameters:
    """The detector's own parameters are only a start for the errors, and have no say in the rest."""

    def given(**changes: object) -> Detector:
        return replace(detector, parameters=detector.parameters.but(**changes))

    detector = given(score_slope=1.0, score_intercept=0.0)
    found = [table.detections(detector) for table in tables]
    is_base = np.concatenate(
        [table.nearest(each.centres)[2] < ON_THE_BASE for table, each in zip(tables, found, strict=True)]
    )
    platt = fit_regression([{"raw": raw} for each in found for raw in logit(each.scores, 1e-6)], is_base)
    detector = given(score_slope=platt.weights["raw"], score_intercept=platt.intercept)

    found = [table.detections(detector) for table in tables]
    detector = given(centre_sigmas_in=_centre_sigmas(tables, found))

    def each_table(last_step: int) -> Iterator[tuple[RenderedTable, list[Footprint]]]:
        for table, detections in zip(tables, found, strict=True):
            fitter = table.finder(detector).fitter(table.camera)
            footprints = fitter.candidates(detections, ())
            for step in (fitter.with_blocks, partial(fitter.with_readings, bases=()), fitter.finished)[:last_step]:
                footprints = step(footprints)
            yield table, footprints

    detector = given(is_model=_belief(each_table(0)))
    detector = given(is_filled=_belief((table, [f for f in each if f.block]) for table, each in each_table(1)))
    detector = given(place_growth=Regression(intercept=0, weights={}))
    detector = given(**_errors(each_table(3)), is_model_in_scene=Regression(intercept=0, weights={"belief": 1}))
    return given(is_model_in_scene=scene_belief(in_scene(table, detector) for table in club_tables)).parameters


def scene_belief(scans: Iterable[tuple[RenderedTable, list[Footprint]]]) -> Regression:
    """The noise sets each feature's share of the say. It also flattens every belief, which one factor then undoes."""
    (features, labels), luck = _examples(scans), np.random.default_rng(0)
    blurred = [each | {"belief": each["belief"] + UNFAMILIAR * luck.normal()} for each in features * DRAWS]
    flat = fit_regression(blurred, np.tile(labels, DRAWS), CLUTTER)
    odds = logit(flat.chances({name: np.array([each[name] for each in features]) for name in features[0]}), 1e-6)
    gain = fit_regression([{"odds": each} for each in odds], labels, CLUTTER).weights["odds"]
    weights = {name: round(gain * weight, 3) for name, weight in flat.weights.items()}
    return Regression(intercept=round(gain * flat.intercept, 3), weights=weights)


def in_scene(table: RenderedTable, detector: Detector) -> tuple[RenderedTable, list[Footprint]]:
    """Its candidates for bases, with the scene network's features. None overlaps a likelier one."""
    finder = table.finder(detector)
    finder.segment(table.camera, table.box_in)
    if finder.scene is None:
        raise Refusal(" ".join(note.reason for note in finder.notes))
    fitter = replace(finder.fitter(table.camera), verify=None)
    candidates = fitter.candidates(finder.detections(table.camera, table.box_in), ())
    return table, without_overlaps([footprint for footprint in candidates if not footprint.is_hull])


def fit_regression(features: Sequence[Mapping[str, float]], labels: Mask, false_weight: float = 1) -> Regression:
    """Logistic."""
    if labels.all() or not labels.any():
        raise Refusal("These weights find too little on the tables to fit to. Train them longer, or use more tables.")
    signs, counts = np.where(labels, 1, -1), np.where(labels, 1, false_weight)
    columns = {name: np.array([row[name] for row in features]) for name in features[0]}
    return _least_loss(columns, lambda odds: np.logaddexp(0, -signs * odds) * counts)


def fit_quantile(features: Mapping[str, Floats], values: Floats) -> Regression:
    """Linear, and above the share `HELD` of the values."""
    return _least_loss(features, lambda sums: np.maximum(HELD * (values - sums), (HELD - 1) * (values - sums)))


def _least_loss(features: Mapping[str, Floats], losses: Callable[[Floats], Floats]) -> Regression:
    """With a ridge penalty on all but the intercept."""
    inputs = np.insert(np.column_stack([*features.values()]), 0, 1, axis=1)

    def cost(weights: Floats) -> float:
        return float(losses(inputs @ weights).sum() + RIDGE * (weights[1:] ** 2).sum())

    intercept, *weights = minimize(cost, np.zeros(inputs.shape[1])).x.round(3).tolist()
    return Regression(intercept=intercept, weights=dict(zip(features, weights, strict=True)))


def _centre_sigmas(tables: Sequence[RenderedTable], found: Sequence[Detections]) -> dict[float, float]:
    rows = []
    for table, each in zip(tables, found, strict=True):
        _, misses_in, misses = table.nearest(each.centres)
        rows.append(
            np.column_stack([each.scores, misses_in / error_growths(each) / RAYLEIGH_MEDIAN])[misses < ON_THE_BASE]
        )
    samples = np.vstack(rows)
    steps = np.digitize(samples[:, 0], SCORE_STEPS)
    return dict(np.median(samples[steps == step], axis=0).round(3).tolist() for step in np.unique(steps))


def _belief(scans: Iterable[tuple[RenderedTable, list[Footprint]]]) -> Regression:
    return fit_regression(*_examples(scans), CLUTTER)


def _examples(scans: Iterable[tuple[RenderedTable, list[Footprint]]]) -> tuple[list[dict[str, float]], Mask]:
    """Of several footprints on one base, only the nearest is taken for the model, and the rest teach nothing."""
    features, labels = [], []
    for table, footprints in scans:
        models, _, misses = table.nearest(centres_in(footprints))
        nearest = {models[index].id: index for index in np.argsort(-misses)}
        for index, (footprint, miss) in enumerate(zip(footprints, misses, strict=True)):
            if miss > ON_THE_BASE or nearest[models[index].id] == index:
                features.append(footprint.features)
                labels.append(miss <= ON_THE_BASE)
    return features, np.array(labels)


def _errors(scans: Iterable[tuple[RenderedTable, list[Footprint]]]) -> dict[str, float | Regression]:
    placed, places, angles = [], [], []
    for table, footprints in scans:
        sure = [footprint for footprint in footprints if footprint.belief >= SURE and not footprint.is_hull]
        for footprint, model, miss_in, miss in zip(sure, *table.nearest(centres_in(sure)), strict=True):
            if miss < ON_THE_BASE and not model.z_in:
                placed.append(footprint)
                places.append(miss_in / footprint.sigma_in)
                if isinstance(model.base, Rect) and isinstance(footprint.base, Rect):
                    turn_deg = math.remainder(footprint.angle_deg - (model.facing_deg or 0), 90)
                    angles.append(abs(turn_deg) / footprint.angle_sigma_deg)
    if not places:
        return {}
    every = {"place_sigmas_95": places, "angle_sigmas_95": angles}
    scales = {name: round(float(np.quantile(misses, HELD)), 2) for name, misses in every.items() if misses}
    logs = np.log(np.maximum(np.divide(places, scales["place_sigmas_95"]), 0.01))
    return {**scales, "place_growth": fit_quantile(clarity_features(placed), logs)}
