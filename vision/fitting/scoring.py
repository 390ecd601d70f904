"""Scores footprints as models, from what the networks cannot know: sizes, company, looks and room to stand."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ...core.arrays import Floats, Mask
from ...core.bases import Rect, Round, outline_in
from ...models.detections import CLEAR, LIKELY
from ...models.parameters import logit
from .footprints import Footprint, centres_in, column, likenesses, near_pairs
from .units import UNIT_GAP_IN

SURE, DOUBTFUL = 0.5, 0.2
"""Beliefs from which a footprint is a model, or is offered to the player as a possible one."""
DOUBTFUL_IN_SCENE = 0.24
"""The scene network believes a little in any part of a figure, so it takes more to be offered."""
USUAL_LIKENESS, FEWEST_IN_AN_ARMY = 0.7, 4
INSPECTORS_SAY = (-3, 6)
"""Limits on its log-odds. It may not veto: it doubts some real figures that are small, smooth and blurred."""
USUAL_ODDS = 4.0
"""If it thinks less than this of the clear models, their style is new to it, and all its odds are raised."""
MOST_OVERLAP = 0.3
"""A share of the smaller base. Scanned bases may overlap a little; real ones never do."""


def model_features(footprints: Sequence[Footprint]) -> dict[str, Floats]:
    """The inputs of the regression `is_model`."""
    names = "score", "context_score", "weight", "misfit", "length_in", "is_hull", "model_odds"
    score, context, weight, misfit, length, hull, odds = (column(footprints, name) for name in names)
    alike = likenesses(footprints)
    clear = (score > CLEAR) & (context > LIKELY)
    unfamiliarity = max(0, USUAL_ODDS - float(np.median(odds[clear]))) if clear.any() else 0
    return {
        "score": logit(score),
        "context_score": logit(context),
        "inspector": np.clip(odds + unfamiliarity, *INSPECTORS_SAY),
        "wide_only": (weight < 0.5) * 1.0,
        "comrades": np.sqrt(np.minimum(_comrades(footprints, alike), 1)),
        "army_paint": _likeness_to_an_army(footprints, alike, clear),
        "hull": hull,
        "misfit": (1 - hull) * np.clip(misfit - 1, 0, 6) / np.maximum(1, length / 1.5),
        "rect": np.array([isinstance(footprint.base, Rect) for footprint in footprints], float),
    }


def clarity_features(footprints: Sequence[Footprint]) -> dict[str, Floats]:
    """The inputs of the regression `place_growth`. The inspector's own error misses that it has the wrong rim."""
    return {
        "score": logit(column(footprints, "score").clip(min=0.3)),
        "inspector": column(footprints, "model_odds").clip(0, 9),
        "misfit": np.log1p(column(footprints, "misfit")),
    }


def _comrades(footprints: Sequence[Footprint], likeness: Floats) -> Floats:
    """For each, how many well-seen models stand near it on the same base and look like it."""
    first, second, apart = near_pairs(footprints, UNIT_GAP_IN)
    sizes, scores = column(footprints, "sides_in"), column(footprints, "score")
    alike = (sizes[first] == sizes[second]).all(axis=1) * (apart > 0.8 * sizes[first].min(axis=1))
    alike = np.tile(alike * likeness[first, second], 2)
    return np.asarray(np.bincount(np.r_[first, second], alike * scores[np.r_[second, first]] ** 4, len(footprints)))


def _likeness_to_an_army(footprints: Sequence[Footprint], likeness: Floats, clear: Mask) -> Floats:
    """For each, how like it is to the three most like it among the clear models, anywhere on the table.

    With hardly any clear models there is no army to be unlike, and each gets the benefit of the doubt.
    """
    sample = np.flatnonzero(clear)[:: clear.sum() // 150 + 1]
    centres = centres_in(footprints)
    elsewhere = np.linalg.norm(centres[:, None] - centres[sample], axis=2) > 0.3
    alike = np.sort(likeness[:, sample] * elsewhere, axis=1)[:, -3:].sum(axis=1) / 3
    return np.asarray(np.maximum(alike, USUAL_LIKENESS * (1 - clear.sum() / FEWEST_IN_AN_ARMY)))


def without_overlaps(footprints: Sequence[Footprint]) -> list[Footprint]:
    """Non-maximum suppression by the fitted bases' outlines. The most believable come first."""
    ranked = sorted(footprints, key=lambda footprint: -footprint.belief)
    outlines = [outline_in(f.base, f.centre_in[0], f.centre_in[1], f.angle_deg, 12).astype(np.float32) for f in ranked]
    areas, gone = [cv2.contourArea(outline) for outline in outlines], set[int]()
    for better, worse, apart in zip(*near_pairs(ranked, 0), strict=True):
        if gone.isdisjoint((better, worse)) and apart <= 0.47 * (ranked[better].length_in + ranked[worse].length_in):
            # The intersection is unreliable where edges coincide, as in a block, so one outline is shrunk a hair.
            inner = (outlines[worse] * 0.99 + ranked[worse].centre_in * 0.01).astype(np.float32)
            if cv2.intersectConvexConvex(outlines[better], inner)[0] > MOST_OVERLAP * min(areas[better], areas[worse]):
                gone.add(worse)
    return [footprint for index, footprint in enumerate(ranked) if index not in gone]


def part_overlaps(footprints: Sequence[Footprint]) -> None:
    """Eases apart round bases that overlap a little. The less exact of two moves the more."""
    rounds = [footprint for footprint in footprints if isinstance(footprint.base, Round)]
    for one, other in [(rounds[a], rounds[b]) for a, b, _ in zip(*near_pairs(rounds, 0), strict=True)] * 3:
        distance = math.dist(one.centre_in, other.centre_in)
        overlap = (one.sides_in[0] + other.sides_in[0]) / 2 - distance
        if distance and 0 < overlap < 3 * (one.sigma_in + other.sigma_in):  # more is a wrong size, not a wrong place
            push = (other.centre_in - one.centre_in) * overlap / distance / (one.sigma_in**2 + other.sigma_in**2)
            one.centre_in = one.centre_in - push * one.sigma_in**2
            other.centre_in = other.centre_in + push * other.sigma_in**2
