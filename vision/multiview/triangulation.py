"""Measures the height of each paired model from where its two lines of sight cross, and fuses the pair there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ...core.bases import Base
from ...core.lengths import MM_PER_IN
from ...core.table import NO_SIGHTLINE, Model, own_error_in
from ..sightlines import HEIGHT_SHARE, lean_of, place_at, placed_at, places_in, share_on_terrain, with_errors
from ..tracking.fusion import LEAST_ERROR_IN, fuse
from ..tracking.still import LEAST_PARALLAX, LOWEST_IN, SAME_TOP_IN, SIGMAS_95, Pair

VOTE_IN = 4.5
TOP_BIAS_IN = 0.02
"""The standard deviation that the heights of neighbours share."""
MISREAD_SHARE, BARE = 0.45, 0.3
"""Each photo draws a base that its figure hides too near or too far, which looks like a height of up to the first of
its width. Ground with less terrain than the second is mat."""


@dataclass(frozen=True)
class Level:
    """The height at which a pair stands."""

    z_in: float
    error_in: float = 0.0
    is_measured: bool = False


def levels_of(pairs: Sequence[Pair]) -> list[Level]:
    """Each from where its lines of sight cross, pooled with its neighbours on the same top."""
    heights, sigmas = np.array([_crossing_height(pair) for pair in pairs]).reshape(-1, 2).T
    places = places_in([placed_at(pair.ours, pair.z_in) for pair in pairs])
    levels = []
    for pair, place, height, sigma in zip(pairs, places, heights, sigmas, strict=True):
        if math.isinf(sigma):
            known = [model.z_in for model in (pair.ours, pair.theirs) if model.seen_from_in is None]
            levels.append(Level(known[0], is_measured=True) if known else Level(pair.z_in))
            continue
        near = (np.hypot(*(places - place)[:, :2].T) < SAME_TOP_IN[0]) & (abs(places - place)[:, 2] < 2 * LOWEST_IN)
        weights = near * (abs(heights - height) < 3 * np.hypot(sigmas, sigma)) / sigmas**2
        pooled, spread = float(np.average(heights, weights=weights)), math.sqrt(1 / weights.sum() + TOP_BIAS_IN**2)
        is_low = pooled < max(LOWEST_IN, 3 * spread) and pair.z_in < 3 * LOWEST_IN
        if is_low or (np.count_nonzero(weights) == 1 and _is_misread(pair, pooled)):
            levels.append(Level(0.0, is_measured=True))
        else:
            levels.append(Level(pooled, math.hypot(2 * spread, HEIGHT_SHARE * pooled), is_measured=True))
    return levels


def _is_misread(pair: Pair, z_in: float) -> bool:
    """Whether that is no more than two outlines of so large a base may differ by, and mat lies all round it."""
    both = pair.ours, pair.theirs
    width_in = max(min(each.base.width_mm, each.base.depth_mm) for each in both) / MM_PER_IN
    return z_in < MISREAD_SHARE * width_in and max(map(share_on_terrain, both)) < BARE


def _crossing_height(pair: Pair) -> tuple[float, float]:
    """With its standard deviation, which is infinite if the two cannot measure it."""
    parting = lean_of(pair.ours) - lean_of(pair.theirs)
    parallax = float(np.hypot(*parting))
    if pair.ours.seen_from_in is None or pair.theirs.seen_from_in is None or parallax < LEAST_PARALLAX:
        return pair.z_in, math.inf
    between = place_at(pair.theirs, 0) - place_at(pair.ours, 0)
    return float(between @ parting) / parallax**2, math.hypot(
        own_error_in(pair.ours), own_error_in(pair.theirs), LEAST_ERROR_IN
    ) / SIGMAS_95 / parallax


def triangulated(pairs: Sequence[Pair]) -> dict[Pair, Model]:
    """Our model of each pair. Of two bases it has the one measured at the right height, or else the commoner nearby."""
    places, results = places_in([pair.ours for pair in pairs]), {}
    for pair, place, level in zip(pairs, places, levels_of(pairs), strict=True):
        near = compress(pairs, np.linalg.norm(places - place, axis=1) < VOTE_IN)
        results[pair] = _fused_at(pair, level, [model.base for each in near for model in (each.ours, each.theirs)])
    return results


def _fused_at(pair: Pair, level: Level, bases_around: Sequence[Base]) -> Model:
    def doubt_about(model: Model) -> tuple[bool, int, float]:
        return abs(model.z_in - level.z_in) > 2 * LOWEST_IN, -bases_around.count(model.base), own_error_in(model)

    clearer, other = (placed_at(model, level.z_in) for model in sorted((pair.ours, pair.theirs), key=doubt_about))
    model, settled = fuse(clearer, other), ("faint", "raised")[: 1 + level.is_measured]
    # A wrong height moves everything on one top alike: up, and along the mean line of sight.
    from_height_in = level.error_in * math.hypot(1, *(lean_of(clearer) + lean_of(other)) / 2)
    return with_errors(model, own_error_in(model), math.hypot(model.shared_error_in, from_height_in)).but(
        **pair.ours.model_dump(include={"id", "unit", "block"}),
        **(NO_SIGHTLINE if level.is_measured else {}),
        doubts=tuple(doubt for doubt in model.doubts if doubt not in settled),
    )
