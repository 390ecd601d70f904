"""Real bases never overlap, so of footprints that do, one is wrong or both are a little out."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ...core.bases import Round, outline_in
from .footprints import Footprint, near_pairs
from .scoring import SURE

MOST_OVERLAP = 0.3
"""A share of the smaller base. Scanned bases may overlap a little."""
LARGER = 1.3
"""A rival of so many times a base's area may be the whole of which that is a part."""
NEARLY_AS_SURE, WORTH_ASKING = 0.1, 0.3
"""How far its belief may fall short, to take the smaller one's place; and to be offered as its other size."""


def without_overlaps(footprints: Sequence[Footprint]) -> list[Footprint]:
    """Non-maximum suppression by the fitted bases' outlines. The most believable come first."""
    ranked, gone = sorted(footprints, key=lambda footprint: -footprint.belief), set[int]()
    for better, worse, _ in zip(*near_pairs(ranked, 0), strict=True):
        if gone.isdisjoint((better, worse)) and _clash(ranked[better], ranked[worse]):
            gone.add(worse)
    return [footprint for index, footprint in enumerate(ranked) if index not in gone]


def with_room_to_stand(footprints: Sequence[Footprint]) -> list[Footprint]:
    """As `without_overlaps`, but a loose base may be only part of a larger one that lost to it alone.

    A close crop shows part of a large base as clearly as a small one, so the wide view decides between the two.
    The player's word stands.
    """
    kept = without_overlaps(footprints)
    wholes = [each for each in footprints if each.belief >= SURE and _is_loose(each) and each not in kept]
    for whole in sorted(wholes, key=lambda each: each.belief):
        part, *others = [each for each in kept if _clash(each, whole)] or [whole]
        is_part = _is_loose(part) and part.belief < 1 and whole.sides_in.prod() > LARGER * part.sides_in.prod()
        if not is_part or part.belief > whole.belief + WORTH_ASKING or any(each.belief >= SURE for each in others):
            continue
        part.other_base, whole.other_base = whole.base, part.base
        for each in (part, whole):
            each.doubts.add("size")
        if part.belief < whole.belief + NEARLY_AS_SURE and whole.context_score > part.context_score:
            kept = [whole, *(each for each in kept if each not in (part, *others))]
    return sorted(kept, key=lambda footprint: -footprint.belief)


def _is_loose(footprint: Footprint) -> bool:
    return footprint.block is None and not footprint.is_hull


def _clash(better: Footprint, worse: Footprint) -> bool:
    if math.dist(better.centre_in, worse.centre_in) > 0.47 * (better.length_in + worse.length_in):
        return False
    one, other = (
        outline_in(each.base, each.centre_in[0], each.centre_in[1], each.angle_deg, 12).astype(np.float32)
        for each in (better, worse)
    )
    # The intersection is unreliable where edges coincide, as in a block, so one outline is shrunk a hair.
    inner = (other * 0.99 + worse.centre_in * 0.01).astype(np.float32)
    return cv2.intersectConvexConvex(one, inner)[0] > MOST_OVERLAP * min(map(cv2.contourArea, (one, other)))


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
