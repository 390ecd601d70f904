"""How well the bases of a photo match sizes as sold, at each scale that it might have."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Floats
from ...core.bases import Base, Rect, base_name, size_key, standard_bases
from ...core.lengths import MM_PER_IN
from ..camera import Camera
from ..evidence.bases import HULL, RECT, UNIT_WIDTHS, Bases
from ..reference import NamedBase, Point

STEP = 0.004
LOG_SCALES = np.arange(-1.6, 1.6, STEP)
"""The logs of the factors by which a fit's inches may be too few."""
COMMONNESS = {"25": 24, "32": 24, "40": 14, "28.5": 5, "50": 5, "30": 4, "60": 4, "20": 1.5}
COMMONNESS |= {"20x20": 5, "25x25": 6, "25x50": 4, "40x40": 3, "35x60oval": 3, "42x75oval": 3}
"""Against 1 for any other size."""
NAMED_COMMONNESS = 14
"""The least for a size that a tap names. However rare elsewhere, it is in play here."""
LISTED_SHARE = 0.98
"""Of the bases in play, where the player has listed sizes."""
SMALL_SIGMA, LARGE_SIGMA, LARGE_FROM_MM = 0.012, 0.025, 36
"""How far a group's outlines are from its size as sold, as a share. A large base or a rectangle is read less well."""
ODD_SHARE, ODD_SPAN = 0.3, 2.5
"""How often a lone outline is of no size as sold, and the range of log sizes that such ones have."""
SETTLED_SIGMA, PLAIN = 0.02, 0.85
FIGURE_WIDTHS = 1.3
TAP_SIGMA_WIDTHS = 0.28
MISREAD_DENSITY = 0.04
"""What is added, by its faintness, to an outline's likeness to any group. A faint one may be only part of a base."""
OVERSIZE_ODDS = 0.1
"""That a misread outline is larger than its base, against smaller. So it is on real photos."""
NEIGHBOUR_ODDS, NEIGHBOUR_WIDTHS, LONER_ODDS = 0.02, 1.6, 0.003
"""The odds that a tap is on a model that was not found: for each neighbour this near, that it is like that one;
and that it is like none."""


@dataclass(frozen=True, eq=False)
class Sizing:
    """Likelihoods are arrays over `LOG_SCALES`."""

    bases: Bases
    camera: Camera
    listed: Sequence[Base]
    named: Sequence[NamedBase]
    """In the pixels of the photo as it was read."""

    @cached_property
    def sold(self) -> list[Base]:
        every = (*standard_bases(), *self.listed, *(tap.base for tap in self.named))
        return list({size_key(base): base for base in every}.values())

    @cached_property
    def sold_sizes(self) -> Floats:
        return np.log([math.sqrt(base.width_mm * base.depth_mm) / MM_PER_IN for base in self.sold])

    @cached_property
    def group_sizes(self) -> Floats:
        return np.asarray(self.bases.shares @ self.bases.outlines.on_table(self.camera)[0])

    @cached_property
    def counts(self) -> Floats:
        return np.asarray((self.bases.shares > 0) @ self.bases.outlines.scores**4)

    @property
    def are_all_hulls(self) -> bool:
        """But for a stray outline or two. A hull may be of any size, so these say nothing of the scale."""
        outlines = self.bases.outlines
        clear, is_hull = outlines.scores**4, outlines.kinds == HULL
        return bool(clear @ ~is_hull < min(2, clear @ is_hull))

    @cached_property
    def making_sigmas(self) -> Floats:
        """For each size as sold."""
        is_large = [isinstance(base, Rect) or base.width_mm > LARGE_FROM_MM for base in self.sold]
        return np.where(is_large, LARGE_SIGMA, SMALL_SIGMA)

    @cached_property
    def sigmas(self) -> Floats:
        """(groups, sold)"""
        chance = np.sqrt(self.bases.shares**2 @ self.bases.outlines.size_sigmas**2)
        return np.asarray(np.hypot(chance[:, None], self.making_sigmas))

    @cached_property
    def suits(self) -> Floats:
        """(groups, sold): how well each group's kind and elongation suit each size, from 0 to 1."""
        outlines, shares = self.bases.outlines, self.bases.shares
        elongations = shares @ abs(outlines.on_table(self.camera)[1])
        wanted = np.array([abs(np.log(base.width_mm / base.depth_mm)) / 2 for base in self.sold])
        slack = np.hypot(0.035, shares @ outlines.shape_sigmas)[:, None] + 0.1 * wanted
        is_rect = (shares @ (outlines.kinds >= RECT) > 0.5)[:, None]
        kind = np.where(is_rect == [isinstance(base, Rect) for base in self.sold], 1, 0.03)
        return np.asarray(kind * (np.exp(-(((elongations[:, None] - wanted) / slack) ** 2) / 2) + 1e-3))

    @cached_property
    def densities(self) -> Floats:
        """(groups, sold, scales): that of each group's measured size, if it is of that size."""
        misses = (self.group_sizes[:, None, None] + LOG_SCALES - self.sold_sizes[:, None]) / self.sigmas[..., None]
        return student(misses) / self.sigmas[..., None]

    @cached_property
    def chances(self) -> Floats:
        """(groups, sold + 1, scales): the joint chance of each group's size and its measure. Last is any odd size."""
        common = np.array([COMMONNESS.get(base_name(base), 1.0) for base in self.sold])
        named = [self._index(tap.base) for tap in self.named]
        common[named] = np.maximum(common[named], NAMED_COMMONNESS)
        if listed := {size_key(base) for base in self.listed}:
            is_listed = np.array([size_key(base) in listed for base in self.sold])
            common = common / common.sum() * (1 - LISTED_SHARE) + is_listed / len(listed)
        oversize_mm = np.maximum(0, np.exp(self.sold_sizes) * MM_PER_IN - 32)
        priors = common * self.suits * np.exp(-np.outer(np.clip(self.counts - 1, 0, 25), oversize_mm) / 250)
        is_hull = self.bases.shares @ (self.bases.outlines.kinds == HULL) > 0.5
        odd = np.where(is_hull, 1, np.minimum(0.9, ODD_SHARE / self.counts))[:, None]
        priors *= (1 - odd) / priors.sum(axis=1, keepdims=True)
        flat = np.broadcast_to(odd[..., None] / ODD_SPAN, (len(odd), 1, len(LOG_SCALES)))
        return np.concatenate([priors[..., None] * self.densities, flat], axis=1)

    @cached_property
    def tapped(self) -> Floats:
        """(taps, groups): the chance that each tap is on a base of each group.

        What is left over is the chance that its base was not found, and is unlike its neighbours'.
        """
        outlines = self.bases.outlines
        feet = self.camera.to_table(outlines.centres_px)
        sizes = outlines.on_table(self.camera)[0]
        # One that is poorly seen may be of a group that it has not joined.
        unlike = (sizes[:, None] - self.group_sizes) / np.hypot(outlines.size_sigmas, 0.02)[:, None]
        company = 0.1 + np.exp(-((np.linalg.norm(feet[:, None] - feet, axis=2) / np.exp(sizes) / UNIT_WIDTHS) ** 2))
        misread = MISREAD_DENSITY * (1 - outlines.scores[:, None])
        misread = misread * np.where(unlike > 0, OVERSIZE_ODDS, 1)
        belongs = (student(unlike) + misread) * ((company * outlines.scores**4) @ (self.bases.shares > 0).T)
        belongs /= belongs.sum(axis=1, keepdims=True)
        chances = np.zeros((len(self.named), len(self.counts)))
        for row, tap in zip(chances, self.named, strict=True):
            on_it = tap_chances(self.camera, feet, np.exp(sizes), tap.point_px)
            apart = np.linalg.norm(outlines.centres_px - tap.point_px, axis=1) / outlines.widths_px
            beside_it = NEIGHBOUR_ODDS * np.exp(-((apart / NEIGHBOUR_WIDTHS) ** 2) / 2)
            row += ((on_it + beside_it) * outlines.scores**2) @ belongs * (self.suits[:, self._index(tap.base)] + 0.02)
        return np.asarray(
            np.where(chances.sum(axis=1, keepdims=True) > LONER_ODDS, chances, 0)
            / (chances.sum(axis=1, keepdims=True) + LONER_ODDS)
        )

    @cached_property
    def by_group(self) -> Floats:
        """(groups, scales): the likelihood of each group's size. One or two may be scenery, and count for less."""
        return np.asarray(self.chances.sum(axis=1) ** np.minimum(1, 0.25 + 0.25 * self.counts)[:, None])

    @cached_property
    def likelihood(self) -> Floats:
        """Of the sizes measured, whatever was tapped. At most 1."""
        logs = np.log(self.by_group).sum(axis=0)
        return np.asarray(np.exp(logs - logs.max()))

    @cached_property
    def agreement(self) -> Floats:
        """The chance that the tapped bases are as the player named them."""
        agreement = np.ones(len(LOG_SCALES))
        for tap, tapped in zip(self.named, self.tapped, strict=True):
            if tapped.any():
                agreement *= 0.2 * (
                    tapped @ (self.densities[:, self._index(tap.base)] / self.by_group) + 1 - tapped.sum()
                )
        return agreement

    @property
    def tap_sigma(self) -> float:
        """How exactly the taps give the scale."""
        taps = zip(self.named, self.tapped, strict=True)
        return min((tapped @ self.sigmas[:, self._index(tap.base)] for tap, tapped in taps if tapped.any()), default=0)

    def with_sizes(self) -> Bases:
        """For a camera of about the right scale: with the size of each group that is plainly of one."""
        scale = int(np.argmax(self.likelihood * self.agreement * np.exp(-((LOG_SCALES / SETTLED_SIGMA) ** 2) / 2)))
        chances = self.chances[..., scale] / self.chances[..., scale].sum(axis=1, keepdims=True)
        sizes = {group: int(row.argmax()) for group, row in enumerate(chances) if row[:-1].max() > PLAIN}
        for tap, tapped in zip(self.named, self.tapped, strict=True):
            if tapped.any():
                sizes[int(np.argmax(tapped * self.densities[:, self._index(tap.base), scale]))] = self._index(tap.base)
        known = {group: (self.sold_sizes[size], self.making_sigmas[size]) for group, size in sizes.items()}
        return replace(self.bases, known=known)

    def likely(self, posterior: Floats, most: int = 4) -> list[list[Base]]:
        """For each group, the sizes that it may be, the likeliest first."""
        chances = (self.chances[:, :-1] / self.chances.sum(axis=1, keepdims=True)) @ posterior
        return [
            [self.sold[size] for size in np.argsort(-row)[:most] if row[size] > 0.01 * row.max()] for row in chances
        ]

    def _index(self, base: Base) -> int:
        return [size_key(each) for each in self.sold].index(size_key(base))


def tap_chances(camera: Camera, feet_in: Floats, widths_in: Floats, point_px: Point) -> Floats:
    """(n,): from 1 for a tap on a base's centre, through less up its figure, to 0 well beside it."""
    rises = np.linspace(0, FIGURE_WIDTHS, 12)
    axes = camera.to_photo(np.dstack([np.repeat(feet_in[:, None], len(rises), axis=1), np.outer(widths_in, rises)]))
    widths_px = camera.px_per_in(feet_in)[:, :1] * widths_in[:, None]
    apart = np.nan_to_num(np.linalg.norm(axes - point_px, axis=2) / widths_px, nan=99)
    return np.asarray(np.exp(-((apart / TAP_SIGMA_WIDTHS) ** 2) / 2 - 2 * rises).max(axis=1))


def student(misses: Floats) -> Floats:
    """The density of Student's t with six degrees of freedom: nearly normal, with room for a slip."""
    spread = 1 + misses * misses / 6
    return np.asarray(0.383 / (spread * spread * spread * np.sqrt(spread)))
