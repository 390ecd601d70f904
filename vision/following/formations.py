"""Finds where units that moved as one body have gone, by their shape."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...core.arrays import Floats, Ints, Mask
from .looks import MOST_COST, Places

FIT_IN, CELL_IN = 0.3, 0.08
LEAST_MODELS, LEAST_SHARE = 4, 0.47
UNMISTAKABLE, MOST_EXCESS = 8, 2.5
"""Fewer models may fit a shape by chance, so they must also look nearly as like as any that were found."""
ANCHORS, KEPT = 3, (400, 200)
WORTH_PER_COST, WORTH_PER_IN, WORTH_PER_HALF_TURN = 0.06, 0.012, 0.15
"""A member that lands on a found model is worth 1, less these for its looks, the way it went and its turn."""
WORTH_PER_MISS = 0.7
"""And less this share, if it only just lands. That tells which end of an even line was lost."""
FARTHEST_IN = 30


@dataclass(frozen=True)
class Motion:
    """A turn about the origin, and then a shift."""

    turn: complex
    shift: complex

    @classmethod
    def fitted(cls, old: Places, new: Places) -> "Motion":
        """The least-squares one."""
        turn = cmath.rect(1, cmath.phase(((new - new.mean()) * (old - old.mean()).conj()).sum()))
        return cls(turn, complex(new.mean() - turn * old.mean()))

    @property
    def turn_deg(self) -> float:
        return math.degrees(cmath.phase(self.turn))

    def of(self, places: Places) -> Places:
        return places * self.turn + self.shift


@dataclass(frozen=True, eq=False)
class Formation:
    places: Places
    costs: Floats
    """(members, found). Endless where the one cannot be the other."""
    weights: Floats
    """Of each member. Those least likely to have been lost weigh a little more."""


def fit_formations(formations: Sequence[Formation], found: Places) -> dict[int, Ints]:
    """By a formation's index, the found model for each of its members, or -1.

    Of two look-alike units, the one with more to lose by its second choice chooses first.
    """
    big_enough = {index: each for index, each in enumerate(formations) if len(each.places) >= LEAST_MODELS}
    if not big_enough or len(found) < LEAST_MODELS:
        return {}
    grid = _Grid(found)
    options = {index: _Options(formation, found, grid) for index, formation in big_enough.items()}
    free, chosen = np.append(np.ones(len(found), bool), False), {}
    while choices := {index: choice for index, each in options.items() if (choice := each.best(free))}:
        index = max(choices, key=lambda index: choices[index][0])
        chosen[index] = choices[index][1]
        free[chosen[index]] = False
        options = {other: options[other] for other in choices if other != index}
    return chosen


class _Grid:
    """Looks up the found model at any place, for many thousands of places at once."""

    def __init__(self, found: Places) -> None:
        reach = math.ceil(FIT_IN / CELL_IN)
        self._origin = complex(found.real.min(), found.imag.min()) - (reach + 2) * CELL_IN * (1 + 1j)
        self._cell_in = max(CELL_IN, float(abs(found - self._origin).max()) / 2000)
        cells = np.rint((found - self._origin) / self._cell_in)
        across, up = cells.real.astype(int), cells.imag.astype(int)
        self._indices = np.full((across.max() + reach + 2, up.max() + reach + 2), -1, np.int16)
        steps = sorted(product(range(-reach, reach + 1), repeat=2), key=lambda step: -math.hypot(*step))
        for right, away in (step for step in steps if math.hypot(*step) * self._cell_in <= FIT_IN):
            self._indices[across + right, up + away] = np.arange(len(found))

    def at(self, places: Places) -> Ints:
        cells, (width, depth) = np.rint((places - self._origin) / self._cell_in), self._indices.shape
        across, up = cells.real.clip(0, width - 1).astype(int), cells.imag.clip(0, depth - 1).astype(int)
        return np.asarray(self._indices[across, up])


class _Options:
    """The best few ways of laying one formation over the found models."""

    def __init__(self, formation: Formation, found: Places, grid: _Grid) -> None:
        old, costs = formation.places - formation.places.mean(), formation.costs
        turns, middles = _poses(old, found, np.isfinite(costs))
        turns, middles = np.append(turns, 1), np.append(middles, formation.places.mean())
        for kept in KEPT:
            landings = grid.at(old * turns[:, None] + middles[:, None])
            best = np.argsort(-_worths(formation, landings, turns, middles).sum(axis=1))[:kept]
            turns, middles = _refitted(old, found, landings[best])
        self._landings = grid.at(laid := old * turns[:, None] + middles[:, None])
        self._closeness = 1 - WORTH_PER_MISS * np.minimum(1, abs(laid - found[self._landings]) / FIT_IN) ** 2
        self._worth = _worths(formation, self._landings, turns, middles) * self._closeness
        excess = np.where(self._worth > 0, costs[np.arange(len(old)), self._landings], 0)
        excess -= (self._worth > 0) * costs.min(axis=1, initial=MOST_COST)
        self._is_alike = excess.sum(axis=1) < MOST_EXCESS * (self._worth > 0).sum(axis=1)

    def best(self, free: Mask) -> tuple[float, Ints] | None:
        """Among the models still free: its lead over the best that uses other models, and its landings."""
        landed = free[self._landings] & (self._worth > 0)
        counts = landed.sum(axis=1)
        is_enough = (counts >= LEAST_MODELS) & ((self._closeness * landed).mean(axis=1) >= LEAST_SHARE)
        worths = (self._worth * landed).sum(axis=1) * (is_enough & ((counts >= UNMISTAKABLE) | self._is_alike))
        if not worths.any():
            return None
        first = int(worths.argmax())
        landings = np.where(landed[first], self._landings[first], -1)
        landings[np.setdiff1d(np.arange(len(landings)), np.unique(landings, return_index=True)[1])] = -1
        elsewhere = ~(np.isin(self._landings, landings) & landed).any(axis=1)
        return float(worths[first] - (worths * elsewhere).max()), landings


def _worths(formation: Formation, landings: Ints, turns: Places, middles: Places) -> Floats:
    way_in = np.minimum(abs(middles - formation.places.mean()), FARTHEST_IN)
    toll = WORTH_PER_IN * way_in + WORTH_PER_HALF_TURN * abs(np.angle(turns)) / math.pi
    costs = np.where(landings < 0, np.inf, formation.costs[np.arange(len(formation.places)), landings])
    return np.asarray(np.maximum(0, formation.weights - WORTH_PER_COST * costs - toll[:, None]))


def _poses(old: Places, found: Places, possible: Mask) -> tuple[Places, Places]:
    """Each turn and middle that would put one of a few pairs of members on two found models."""
    turns, middles = [], []
    for first, second in _anchors(old):
        starts, span = found[possible[first]], old[second] - old[first]
        spans = found[possible[second]] - starts[:, None]
        rows, columns = np.nonzero((abs(abs(spans) - abs(span)) < FIT_IN) & (spans != 0))
        turns.append(np.exp(1j * (np.angle(spans[rows, columns]) - np.angle(span))))
        middles.append(starts[rows] + spans[rows, columns] / 2 - turns[-1] * (old[first] + old[second]) / 2)
    return np.concatenate(turns), np.concatenate(middles)


def _anchors(old: Places) -> Iterator[tuple[int, int]]:
    """Pairs far apart, which fix the turn best; and nearer ones, in case the unit has split or lost its ends."""
    outermost = np.argsort(-abs(old)).tolist()
    for _ in range(min(ANCHORS, len(old) // 2)):
        first = outermost.pop(0)
        second = outermost.pop(int(abs(old[outermost] - old[first]).argmax()))
        yield first, second
        for end in (first, second):
            yield end, int(np.argsort(abs(old - old[end]))[max(2, len(old) // 3)])


def _refitted(old: Places, found: Places, landings: Ints) -> tuple[Places, Places]:
    """`Motion.fitted` for each row of landings."""
    weights = (landings >= 0) / np.maximum(1, (landings >= 0).sum(axis=1, keepdims=True))
    old_middles, new_middles = (weights * old).sum(axis=1), (weights * found[landings]).sum(axis=1)
    products = weights * (found[landings] - new_middles[:, None]) * (old - old_middles[:, None]).conj()
    turns = np.exp(1j * np.angle(products.sum(axis=1)))
    return turns, new_middles - turns * old_middles
