"""Chooses each base's size. One outline cannot tell 25 mm from 28.5, so figures that look alike vote."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from ...core.arrays import Floats
from ...core.bases import Base, Rect, Round, base_name, size_key, standard_bases
from ...core.lengths import MM_PER_IN
from ...models.detections import CERTAIN, CLEAR, LIKELY, PROBABLE
from ..appearance import log_sides
from .footprints import Footprint, Measure, column, groups, likenesses, near_pairs
from .units import UNIT_GAP_IN

SCALE_SIGMA, PROPORTION_SIGMA = 0.018, 0.025
"""As shares: what is added to the errors that the inspector states."""
RARITY = {"20": 2.0, "28.5": 0.4, "30": 0.7, "40x12": 0.5}
"""Minus the log of how common a size is, against the usual ones."""
UNLISTED = ((PROBABLE + CLEAR) / 2, CERTAIN), (12.0, 4.0)
"""By the detector's score: the cost of a size that the player left out of a list. It takes a clear base to show one."""
STRIP, THIN_STRIP, HALF_STRIP = (Rect(width_mm=w, depth_mm=d) for w, d in ((40, 20), (40, 12), (20, 20)))
"""Games of small figures put nearly all of them on one kind of strip, so to name it is as good as a list."""
HALVED = (CLEAR, CERTAIN), (10.0, 0.0)
"""By the detector's score: the further cost of a square among strips, whose two ends it often takes for two bases."""
MOST_FOR_KIND = 6.0
"""The greatest cost of taking a round base for a rectangle, or the reverse."""
MOST_DISSENT = 3.0
"""A neighbour's vote is capped, so a leader on a larger base keeps it."""
VOTE, FAR_VOTE = 0.7, 0.4
"""The weight of a like figure's vote; and the share of that left to one beyond the unit, which must be more alike."""
CLOSE_CALL = 3.5
"""When another size is within this of the chosen one's cost, it is in doubt. One such real base in three is wrong."""
NEXT_SIZE = 0.14
TWO_UNITS = 14.0
"""Like neighbours keep different sizes only if one size for them all would cost this much more."""
MOST_CROWDING = 4.0
CUT_IN_MM = 5
ODD_SIZE = 6.0
"""A misfit past which a clearly seen base is of no size as sold, and is given as measured."""


def choose_sizes(footprints: Sequence[Footprint], listed: Sequence[Base], named: Mapping[int, Base]) -> None:
    """Stands each on a base as sold, and on one of those `listed` if that fits. A hull keeps its measured size.

    `named` gives the player's word for some of the footprints.
    """
    wanted = {size_key(base): base for base in (*named.values(), *listed)}
    bases = [*wanted.values(), *(base for base in standard_bases() if size_key(base) not in wanted)]
    has_list = bool(expected_bases(listed, named.values()))
    rarity = np.array([RARITY.get(base_name(base), 0) for base in bases])
    unlisted = np.interp([[footprint.score] for footprint in footprints], *UNLISTED) * has_list
    misfits = _misfits(footprints, bases)
    own = misfits + _crowding(footprints, bases) + (rarity + unlisted) * (np.arange(len(bases)) >= len(wanted))
    if size_key(STRIP) in wanted and size_key(HALF_STRIP) not in wanted:
        own[:, bases.index(HALF_STRIP)] += np.interp(column(footprints, "score"), *HALVED)
    for index, base in named.items():
        own[index] = [0 if size_key(each) == size_key(base) else 99 for each in bases]
    first, second, _ = near_pairs(footprints, UNIT_GAP_IN)
    beliefs, nearness = column(footprints, "score") ** 2, np.full((len(footprints),) * 2, FAR_VOTE)
    nearness[first, second] = nearness[second, first] = 1
    np.fill_diagonal(nearness, 0)
    trust = likenesses(footprints) ** (1 / nearness.clip(FAR_VOTE)) * nearness * beliefs**2  # hearers, voters
    crowd = np.maximum(1, trust.sum(axis=1, keepdims=True) / 3)

    costs = own
    for _ in range(4):
        heard = trust @ np.minimum(costs - costs.min(axis=1, keepdims=True), MOST_DISSENT)
        shares = np.exp(costs.min(axis=1, keepdims=True) - costs)
        on_table = (beliefs**2 / shares.sum(axis=1)) @ shares
        costs = own + VOTE * heard / crowd - 0.35 * np.log(0.3 + np.minimum(on_table, 10))

    # Neighbours' votes can leave one end of a long unit on one size, and the other end on the next.
    sizes = np.log([(base.width_mm, base.depth_mm) for base in bases])[costs.argmin(axis=1)]
    linked = abs(sizes[first] - sizes[second]).max(axis=1) < NEXT_SIZE
    linked &= np.minimum(trust[first, second], trust[second, first]) > 0.2
    for unit in groups(len(footprints), first[linked], second[linked]):
        chosen = costs[unit].argmin(axis=1)
        dissent = np.minimum(own[unit] - own[unit].min(axis=1, keepdims=True), MOST_DISSENT)
        if len(set(chosen)) > 1 and dissent.sum(axis=0).min() < dissent[range(len(unit)), chosen].sum() + TWO_UNITS:
            costs[unit] = dissent + dissent.sum(axis=0)
            for index in unit:
                footprints[index].doubts.add("size")

    costs[list(named)] = own[list(named)]
    for index, (footprint, misfit, cost) in enumerate(zip(footprints, misfits, costs, strict=True)):
        choice, runner_up = cost.argsort(kind="stable")[:2]
        footprint.misfit, kin = float(misfit[choice]), list(compress(footprints, trust[index] > 0.3))
        if index in named:
            footprint.stand_on(bases[choice])
            footprint.doubts.discard("size")
        elif footprint.is_hull:
            footprint.stand_on(_to_the_millimetre(footprint.as_rect))
        elif (
            misfit.min() > ODD_SIZE + unlisted[index, 0]
            and footprint.score > CLEAR
            and (odd := _as_measured(footprint, kin))
        ):
            footprint.stand_on(odd)
            footprint.doubts.add("size")
        else:
            footprint.stand_on(bases[choice])
            if cost[runner_up] < cost[choice] + CLOSE_CALL or misfit[choice] > ODD_SIZE:
                footprint.doubts.add("size")
                footprint.other_base = bases[runner_up]


def expected_bases(listed: Sequence[Base], named: Iterable[Base]) -> tuple[Base, ...]:
    """All of them, if they amount to a list of the table's sizes, and otherwise none."""
    every = (*listed, *named)
    return every if listed or {size_key(STRIP), size_key(THIN_STRIP)} & set(map(size_key, every)) else ()


def _misfits(footprints: Sequence[Footprint], bases: Sequence[Base]) -> Floats:
    """(footprints, bases): minus the log-likelihood of each outline on each base."""
    is_rect = np.array([isinstance(base, Rect) for base in bases], int)
    wanted = log_sides(bases)
    measures = np.array([(footprint.as_round, footprint.as_rect) for footprint in footprints])[:, is_rect]
    off = np.log(measures[..., :2]) - wanted
    scale = off.mean(axis=2) / np.hypot(SCALE_SIGMA, measures[..., 3])
    proportion = (off[..., 1] - off[..., 0]) / np.hypot(PROPORTION_SIGMA, measures[..., 4])
    kind = np.clip(np.array([[f.rect_odds] for f in footprints]) * (1 - 2 * is_rect), 0, MOST_FOR_KIND)
    return np.asarray(2.5 * np.log1p(scale**2 / 4) + 2.5 * np.log1p(proportion**2 / 4) + kind)


def _crowding(footprints: Sequence[Footprint], bases: Sequence[Base]) -> Floats:
    """(footprints, bases): the cost of each size that would overlap a like neighbour. Bases never overlap."""
    first, second, apart = near_pairs(footprints, 0.3)
    scores, widths, sigmas = np.array([(f.score, f.width_in, f.sigma_in) for f in footprints]).T
    alike = (abs(np.log(widths[first] / widths[second])) < 0.2) & (apart > 0.6 * widths[first])
    alike &= np.minimum(scores[first], scores[second]) > LIKELY
    first, second, apart = first[alike], second[alike], apart[alike]
    overlaps = np.maximum(0, np.array([min(b.width_mm, b.depth_mm) for b in bases]) / MM_PER_IN - apart[:, None])
    costs = 2.5 * np.log1p(overlaps**2 / (sigmas[first] ** 2 + sigmas[second] ** 2)[:, None] / 4)
    crowding = np.zeros((len(footprints), len(bases)))
    np.add.at(crowding, np.r_[first, second], np.vstack([costs, costs]))
    # Sizes far larger than the outline are ruled out already. A cap keeps this from choosing the shape instead.
    return np.minimum(crowding, MOST_CROWDING)


def _as_measured(footprint: Footprint, kin: Sequence[Footprint]) -> Base | None:
    """Rectangles are cut in steps, and alike for a unit. Nobody cuts ovals, so an odd one was only partly seen."""
    if footprint.rect_odds > 0:
        sides = column([footprint, *kin], "as_rect")[:, :2]
        like = sides[abs(np.log(sides / sides[0])).max(axis=1) < NEXT_SIZE]
        width, depth = np.rint(np.median(like, axis=0) / CUT_IN_MM).clip(1) * CUT_IN_MM
        return Rect(width_mm=width, depth_mm=depth)
    oval = footprint.as_round
    return (
        Round(diameter_mm=round((oval.width_mm + oval.depth_mm) / 2)) if oval.depth_mm < 1.12 * oval.width_mm else None
    )


def _to_the_millimetre(measure: Measure) -> Base:
    return Rect(width_mm=round(measure.width_mm), depth_mm=round(measure.depth_mm))
