"""What the network saw, and how several looks at one base become one sighting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, Mask
from ..models.outlines import Outlines

FAINTEST = 0.03
"""The lowest score worth a second look."""
SAME_BASE = 0.36
"""Two sightings nearer than this share of a base's width are of one base."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """One footprint, in inches on the table or, with no calibration, in the photo's pixels."""

    centre: Floats
    rim: Floats
    """(16, 2)"""
    kind_scores: Floats
    """Round, rect and hull."""
    weight: float = 1.0
    """How good a look this was: less for a coarse one, or at a picture's border."""
    in_context: float = 0.0
    """Its score in a wide view. A tight crop flatters tokens and scenery, which a wide view tells from models."""

    @cached_property
    def score(self) -> float:
        return float(self.kind_scores.max())

    @cached_property
    def spans(self) -> Floats:
        """The rim's width through the centre, in each of eight directions."""
        return np.asarray(np.linalg.norm(self.rim[:8] - self.rim[8:], axis=1))

    @cached_property
    def width(self) -> float:
        return float(self.spans.min())

    @cached_property
    def length(self) -> float:
        return float(self.spans.max())


def well_inside(found: Outlines, low_px: ArrayLike, high_px: ArrayLike) -> Floats:
    """(n,): from 0 for a base that a box's border cuts, to 1 for one with half its width to spare."""
    spare = np.minimum(np.subtract(found.rims_px, low_px), np.subtract(high_px, found.rims_px)).min(axis=(1, 2))
    widths = np.ptp(found.rims_px, axis=1).max(axis=1)
    return np.asarray(np.clip(2 * spare / np.minimum(widths, 40), 0, 1))


def merged(sightings: Sequence[Sighting]) -> list[Sighting]:
    """One sighting for each base, best first. Its place and score are the weighted means of all the looks at it."""
    ranked = sorted(sightings, key=lambda seen: -seen.score * seen.weight)
    centres = np.array([seen.centre for seen in ranked]).reshape(-1, 2)
    widths, weights, scores = (
        np.array([getattr(seen, key) for seen in ranked]) for key in ("width", "weight", "score")
    )
    free, result = np.ones(len(ranked), bool), []
    for index, best in enumerate(ranked):
        if not free[index]:
            continue
        apart = np.hypot(*(centres - best.centre).T)
        same = free & (apart <= SAME_BASE * np.minimum(widths, best.width)) & _alike(widths, best.width, 1.6)
        free &= ~same
        looks = np.flatnonzero(same)
        trust = weights[looks] * scores[looks] ** 4 * (apart[looks] <= 0.2 * best.width)
        centre = np.average(centres[looks], axis=0, weights=trust)
        kinds = np.average([ranked[look].kind_scores for look in looks], axis=0, weights=weights[looks])
        in_context = max(ranked[look].in_context for look in looks)
        result.append(Sighting(centre, best.rim + centre - best.centre, kinds, float(weights[looks].sum()), in_context))
    return sorted(result, key=lambda seen: -seen.score)


def _alike(values: Floats, value: float, ratio: float) -> Mask:
    return (values <= value * ratio) & (values >= value / ratio)
