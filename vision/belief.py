"""Decides which footprints are models, from what the network cannot know: sizes, company and room to stand."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats
from ..core.bases import Rect
from .footprints import Footprint, near_pairs
from .paint import likeness

SURE, DOUBTFUL = 0.5, 0.2
"""Beliefs from which a footprint is a model, or is offered to the player as a possible one."""
MATE_GAP_IN = 2.0
MOST_OVERLAP = 0.3
"""A share of the smaller base. Scanned bases may overlap a little; real ones never do."""


def count_mates(footprints: Sequence[Footprint]) -> list[float]:
    """For each, how many believable models stand near it on the same base and in like paint."""
    first, second, apart = near_pairs(footprints, MATE_GAP_IN)
    mates = [0.0] * len(footprints)
    for a, b, distance in zip(first, second, apart, strict=True):
        one, other = footprints[a], footprints[b]
        if one.base == other.base and distance > 0.8 * one.sides_in.min():
            alike = float(likeness(one.paint, other.paint))
            mates[a] += alike * other.seen.score**2
            mates[b] += alike * one.seen.score**2
    return mates


def weigh(footprints: Sequence[Footprint]) -> None:
    """Sets each belief. The weights are a logistic regression's on rendered tables, rounded."""
    for footprint, mates in zip(footprints, count_mates(footprints), strict=True):
        seen = footprint.seen
        odds = logit(seen.score) + 0.3 * logit(seen.in_context) + 1.5 * min(mates, 1.0) - 0.3
        odds -= 0.6 * max(0.0, footprint.misfit - 2) * (not footprint.is_hull) + 1.5 * (seen.weight < 0.5)
        footprint.belief = float(logistic(odds))


def logit(chances: ArrayLike) -> Floats:
    """Held to what the network can be sure of."""
    held = np.clip(np.asarray(chances, float), 0.02, 0.98)
    return np.asarray(np.log(held / (1 - held)))


def logistic(odds: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(odds, float))))


def without_overlaps(footprints: Sequence[Footprint]) -> list[Footprint]:
    """Where two stand in one place, the more believable stays."""
    ranked = sorted(footprints, key=lambda footprint: -footprint.belief)
    outlines = [footprint.outline(12).astype(np.float32) for footprint in ranked]
    areas = [cv2.contourArea(outline) for outline in outlines]
    first, second, apart = near_pairs(ranked, 0)
    gone: set[int] = set()
    for better, worse, distance in sorted(
        zip(np.minimum(first, second), np.maximum(first, second), apart, strict=True)
    ):
        if (
            better in gone
            or worse in gone
            or distance > 0.47 * (ranked[better].seen.length + ranked[worse].seen.length)
        ):
            continue
        # The intersection is unreliable where edges coincide, as in a block, so one outline is shrunk a hair.
        inner = (outlines[worse] * 0.99 + ranked[worse].centre_in * 0.01).astype(np.float32)
        if cv2.intersectConvexConvex(outlines[better], inner)[0] > MOST_OVERLAP * min(areas[better], areas[worse]):
            gone.add(worse)
    return [footprint for index, footprint in enumerate(ranked) if index not in gone]


def part_overlaps(footprints: Sequence[Footprint]) -> None:
    """Eases apart round bases that overlap a little. The less exact of two moves the more."""
    rounds = [f for f in footprints if not isinstance(f.base, Rect) and f.base.width_mm == f.base.depth_mm]
    first, second, _ = near_pairs(rounds, 0)
    for a, b in list(zip(first, second, strict=True)) * 3:
        one, other = rounds[a], rounds[b]
        between = other.centre_in - one.centre_in
        distance = float(np.hypot(*between))
        overlap = (one.sides_in[0] + other.sides_in[0]) / 2 - distance
        if (
            0 < overlap < 3 * (one.sigma_in + other.sigma_in) and distance > 0
        ):  # more is a wrong size, not a wrong place
            share = one.sigma_in**2 / (one.sigma_in**2 + other.sigma_in**2)
            one.centre_in = one.centre_in - between / distance * overlap * share
            other.centre_in = other.centre_in + between / distance * overlap * (1 - share)
