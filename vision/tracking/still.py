"""The matcher's first stage: which of two scans' models stand in one place, and at what height."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Mask
from ...core.bases import Rect
from ...core.lengths import MM_PER_IN
from ...core.table import Model, own_error_in
from ..sightlines import HIGHEST_SHARE, ground_odds, lean_of, places_in, share_on_terrain
from .hypotheses import cheapest_pairs

SIGMAS_95 = 2.45
SIGMA_LIMITS_IN = (0.025, 0.12)
"""A model's own error is held within these for pairing: a vague one must not claim every neighbour."""
OVERLAP = 0.6
"""Bases nearer than this share of their width cannot both be there."""
LEAST_PARALLAX = 0.25
"""Lines of sight that part by less than this for each inch of height cannot measure a height."""
LOWEST_IN, HIGHEST_IN = 0.2, 12.0
"""Anything lower is a movement tray, or a fold in the mat."""
SAME_TOP_IN = (4.0, 4.0, 0.2)
"""Models within these distances along x, y and z are taken to stand on one top."""

# Log-odds that two models are one.
PERFECT = 8.0
FAINT, OTHER_SHAPE, RAISED, RAISED_ALONE = -1.5, -2.5, -1.0, -3.0
OTHER_SIZE_SIGMA = 0.13
RETRIES = 8


@dataclass(frozen=True, eq=False)
class Pair:
    ours: Model
    theirs: Model
    z_in: float
    """The height at which the two were paired."""


class _Lines:
    """Lines of sight as arrays, shaped so that those of two photos broadcast against each other."""

    def __init__(self, models: Sequence[Model], axis: int) -> None:
        def spread(values: object) -> Floats:
            return np.expand_dims(np.array(values, float), 1 - axis)

        self.z, self.lean = spread(places_in(models)[:, 2]), spread([lean_of(model) for model in models])
        self.on_mat = spread(places_in(models)[:, :2]) - self.lean * self.z[..., None]
        self.is_free = spread([model.seen_from_in is not None for model in models]) > 0
        self.eye_z = spread([model.seen_from_in[2] if model.seen_from_in else 1e6 for model in models])
        sides = np.sort([(model.base.width_mm, model.base.depth_mm) for model in models]) / MM_PER_IN
        self.width, self.size = spread(sides[:, 0]), spread(np.sqrt(sides.prod(axis=1)))
        self.own = spread(np.clip([own_error_in(model) / SIGMAS_95 for model in models], *SIGMA_LIMITS_IN))
        self.shared = spread([model.shared_error_in / SIGMAS_95 for model in models])
        self.is_rect = spread([isinstance(model.base, Rect) for model in models])
        self.on_terrain = spread([share_on_terrain(model) for model in models])
        self.is_faint = spread(["faint" in model.doubts for model in models])

    def log_size_at(self, z: Floats) -> Floats:
        return np.asarray(np.log(self.size * np.maximum(self.eye_z - z, 1e-3) / np.maximum(self.eye_z - self.z, 1e-3)))

    def allows(self, z: Floats) -> Mask:
        return np.asarray(np.where(self.is_free, z < HIGHEST_SHARE * self.eye_z, abs(z - self.z) < 2 * LOWEST_IN))


def still_pairs(ours: Sequence[Model], theirs: Sequence[Model], allowed: Mask | None = None) -> list[Pair]:
    """The likeliest pairing, by an assignment on log-odds. `allowed` (ours, theirs) keeps it to those, as they stand.

    Two that stand in one place are always a pair. Two whose lines of sight cross above the mat are a pair unless
    they have better partners or bare mat round them, and the more so where others cross at that height beside them.
    """
    if not ours or not theirs:
        return []
    first, second = _Lines(ours, 0), _Lines(theirs, 1)
    if allowed is not None:
        odds = np.maximum(_odds(first, second, *_agreement(first, second, first.z)[1:]), 0.1) * allowed
        return [Pair(ours[row], theirs[column], ours[row].z_in) for row, column in cheapest_pairs(-odds, 0)]
    odds, heights = _crossing(first, second)
    best_in_the_air = odds.max(axis=1)
    for level in (first.z, second.z, np.zeros((1, 1))):
        odds_there = _together(first, second, level)
        odds, heights = np.maximum(odds, odds_there), np.where(odds_there > odds, level, heights)
    for _ in range(RETRIES):
        rows, columns = np.array(cheapest_pairs(-odds, 0), int).reshape(-1, 2).T
        z, widths = heights[rows, columns], first.width[rows, 0]
        places = first.on_mat[rows, 0] + first.lean[rows, 0] * z[:, None]
        # A raised block, paired a rank out on the mat, leaves its end ranks to cross in the air above it.
        above = (np.linalg.norm(places[:, None] - places, axis=2) < OVERLAP * widths) & (z[:, None] > z + LOWEST_IN)
        floating = above.any(axis=1) & (z != first.z[rows, 0]) & (z != second.z[0, columns])
        floating &= odds[rows, columns] < best_in_the_air[rows]
        if not floating.any():
            break
        odds[rows[floating], columns[floating]] = 0
    return [Pair(ours[a], theirs[b], float(heights[a, b])) for a, b in zip(rows, columns, strict=True) if odds[a, b]]


def _agreement(first: _Lines, second: _Lines, z: Floats) -> tuple[Floats, Floats, Floats]:
    """At height `z`: how far apart each two are, the same in standard deviations, and how unlike their sizes are."""
    apart = np.linalg.norm(first.on_mat - second.on_mat + (first.lean - second.lean) * z[..., None], axis=-1)
    sigmas = apart / np.sqrt(first.own**2 + second.own**2 + first.shared**2 + second.shared**2)
    return apart, sigmas, ((first.log_size_at(z) - second.log_size_at(z)) / OTHER_SIZE_SIGMA) ** 2 / 2


def _odds(first: _Lines, second: _Lines, sigmas: Floats, unlike: Floats) -> Floats:
    """Vague places agree by chance more often than sharp ones."""
    vagueness = np.log((first.own**2 + second.own**2) / 2 / SIGMA_LIMITS_IN[0] ** 2) / 2
    doubts = FAINT * (first.is_faint + second.is_faint) + OTHER_SHAPE * (first.is_rect != second.is_rect)
    return np.asarray(PERFECT + doubts - vagueness - 2.5 * np.log1p(sigmas**2 / 4) - np.minimum(unlike, 3))


def _together(first: _Lines, second: _Lines, level: Floats) -> Floats:
    """The odds that each two are one model at `level`. 0 rules a pair out."""
    apart, sigmas, unlike = _agreement(first, second, level)
    reach = OVERLAP * np.minimum(first.width, second.width) + 3 * np.hypot(first.shared, second.shared)
    possible = (apart < reach) & first.allows(level) & second.allows(level)
    return np.where(possible, np.maximum(_odds(first, second, sigmas, unlike), 0.3 / (1 + apart)), 0)


def _crossing(first: _Lines, second: _Lines) -> tuple[Floats, Floats]:
    """The odds that each two are one model where their lines of sight cross, and that height."""
    from scipy.spatial import KDTree

    parting = first.lean - second.lean
    parallax2 = (parting**2).sum(axis=-1)
    z = -((first.on_mat - second.on_mat) * parting).sum(axis=-1) / np.maximum(parallax2, 1e-9)
    apart, sigmas, unlike = _agreement(first, second, z)
    possible = first.is_free & second.is_free & (parallax2 > LEAST_PARALLAX**2) & (z > LOWEST_IN) & (z < HIGHEST_IN)
    possible &= first.allows(z) & second.allows(z) & (sigmas < 4) & (unlike < 3)
    possible &= apart < OVERLAP / 2 * np.minimum(first.width, second.width) + 2 * np.hypot(first.shared, second.shared)
    spots = np.column_stack([(first.on_mat + first.lean * z[..., None])[possible], z[possible]]) / SAME_TOP_IN
    company = KDTree(spots).query_ball_point(spots, 1, return_length=True)
    odds, ground = np.zeros_like(z), ground_odds(first.on_terrain, z) + ground_odds(second.on_terrain, z)
    alone = RAISED_ALONE + np.minimum(0, ground[possible])
    odds[possible] = np.maximum(0, _odds(first, second, sigmas, unlike)[possible] + RAISED + alone / company)
    return odds, z
