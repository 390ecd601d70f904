"""Says which of the models just found is which of those known."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.table import Model
from .evidence import Evidence
from .formations import Formation, fit_formations
from .looks import MOST_COST, Places, places_of, unlike, unlike_paint

UNSEEN_COST, STILL_THERE_COST, FAINT_COST, NOT_NEW_COST = 2.0, 4.0, 2.0, 1.5
"""For supposing that a model has moved from a place out of sight, or not empty; or to a faint base, or an old one."""
MISCOUNT_COST, MOST_GROUP_COST, OTHER_PAINT = 3.0, 13.0, 6.5
ALL_STILL, SOME_STILL = 0.9, 1 / 3
SPREAD_IN, WAY_IN, FAR_COST = 4.0, 10.0, 2.2
NEAR_IN, COMRADES_IN, STRAY_IN = 1.0, 2.5, 6.0
FRONT_WEIGHT = 0.03


def match(known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> dict[int, int]:
    """Indices of `found`, by indices of `known`. Any of either may be left over.

    Units that stand still are settled first, then those that kept their shape, and then the rest by their looks.
    """
    if not known or not found:
        return {}
    matching = _Matching(known, found, evidence)
    matching.keep_still(ALL_STILL)
    matching.by_shape()
    matching.keep_still(SOME_STILL)
    matching.by_shape()  # what is left of a unit may be a second body
    matching.by_looks()
    matching.drop_strays()
    return matching.pairs


def cheapest_pairs(costs: Floats, most: float) -> list[tuple[int, int]]:
    """The assignment of least cost, in which leaving a row and a column unpaired costs `most`."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.minimum(costs, most))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if costs[pair] < most]


class _Matching:
    def __init__(self, known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> None:
        self.pairs: dict[int, int] = {}
        self._known, self._found = known, found
        self._old, self._new = places_of(known), places_of(found)
        self._apart = abs(self._old[:, None] - self._new)
        self._places = np.array([evidence.place_of(model) for model in known])
        self._units, self._unlike = by_unit(known), unlike(known, found)
        self._still = self._standing_still(evidence)
        self._is_faint = np.array(["faint" in model.doubts for model in found])
        self._leaving = np.array([_cost_of_leaving(model, evidence) for model in known])
        self._costs = self._costs_of_moving(evidence)

    def keep_still(self, least_share: float) -> None:
        """Settles the models that have not moved, in units where enough of those in view have not."""
        for members in self._units:
            untouched = [index for index in members if self._places[index] == "untouched"]
            still = [index for index in members if index in self._still and index not in untouched]
            in_view = (self._places[members] != "unseen").sum()
            is_settled = len(untouched) + len(still) >= least_share * in_view
            for index in untouched + still * bool(is_settled):
                if index in self._still and index not in self.pairs and self._still[index] not in self.pairs.values():
                    self.pairs[index] = self._still[index]

    def by_shape(self) -> None:
        free, units = self._free(), [members for unit in self._units if len(members := self._open(unit))]
        costs = np.where(self._costs < MOST_COST, self._costs, np.inf)
        for group in self._groups(free):  # a few of its models may stand in part of another unit's shape by chance
            if any(len(unit) == len(group) and self._looks_cost(unit, group) < MOST_COST / 3 for unit in units):
                for unit in (unit for unit in units if len(unit) != len(group)):
                    cells = np.ix_(unit, group)
                    costs[cells] += np.where(self._apart[cells] < NEAR_IN, 0, np.inf)
        costs = costs[:, free]
        formations = [Formation(self._old[members], costs[members], self._weights(members)) for members in units]
        for number, landings in fit_formations(formations, self._new[free]).items():
            landed = landings >= 0
            self.pairs.update(zip(units[number][landed].tolist(), free[landings[landed]].tolist(), strict=True))

    def by_looks(self) -> None:
        rows, free = self._open(np.arange(len(self._known))), self._free()
        if not len(rows) or not len(free):
            return
        apart, misses = self._apart[np.ix_(rows, free)], abs(self._expected(free)[rows, None] - self._new[free])
        costs = self._costs[np.ix_(rows, free)] + np.minimum(apart / WAY_IN, FAR_COST)
        astray = np.minimum(misses, self._from_comrades()[np.ix_(rows, free)] + NEAR_IN)
        costs += np.minimum((astray / SPREAD_IN) ** 2, FAR_COST + astray / (4 * WAY_IN))
        costs += self._is_faint[free] * misses / SPREAD_IN * FAINT_COST  # a faint base counts only where expected
        costs += self._costs_of_straying()[rows, None] * (apart > NEAR_IN)
        for row, column in cheapest_pairs(costs, MOST_COST):
            self.pairs[int(rows[row])] = int(free[column])

    def drop_strays(self) -> None:
        """A model does not leave its unit to stand among another's look-alikes. That one was overlooked until now."""
        now = self._old.copy()
        now[list(self.pairs)] = self._new[list(self.pairs.values())]
        is_placed = np.isin(np.arange(len(now)), list(self.pairs)) | (self._places != "open")
        for unit in self._units:
            others = np.setdiff1d(np.flatnonzero(is_placed), unit)
            for index in [index for index in unit if index in self.pairs]:
                is_with = abs(now[unit] - now[index])[is_placed[unit]] < STRAY_IN
                if is_with.mean() < 1 / 2 and self._apart[index, self.pairs[index]] > STRAY_IN:
                    beside = others[abs(now[others] - now[index]) < COMRADES_IN]
                    if (self._unlike[beside, self.pairs[index]] < self._unlike[index, self.pairs[index]] + 1).any():
                        del self.pairs[index]

    def _expected(self, free: Ints) -> Places:
        """Where each would be, had it kept its place in its unit.

        Whole units are paired with groups for this, so that two alike that cross do not mix.
        """
        units = [members for unit in self._units if len(members := self._open(unit)) == len(unit)]
        groups, expected = self._groups(free), self._old.copy()
        costs = np.array([[self._group_cost(unit, group) for group in groups] for unit in units])
        for row, column in cheapest_pairs(costs.reshape(len(units), len(groups)), MOST_GROUP_COST):
            expected[units[row]] += self._new[groups[column]].mean() - self._old[units[row]].mean()
        for unit in self._units:
            if paired := [index for index in unit if index in self.pairs]:
                expected[unit] += (self._new[[self.pairs[index] for index in paired]] - self._old[paired]).mean()
        return expected

    def _from_comrades(self) -> Floats:
        """(known, found): how far the found is from the nearest of the known one's unit that has been paired."""
        apart = np.full(self._apart.shape, np.inf)
        for unit in self._units:
            comrades = self._new[[self.pairs[index] for index in unit if index in self.pairs]]
            apart[unit] = abs(comrades[:, None] - self._new).min(axis=0, initial=np.inf)
        return apart

    def _standing_still(self, evidence: Evidence) -> dict[int, int]:
        """Sizes are left out of it: a player may have corrected one that the camera goes on misreading."""
        paints, misfits = unlike_paint(self._known, self._found), np.full(self._apart.shape, np.inf)
        for row, column in zip(*np.nonzero(self._apart < NEAR_IN), strict=True):
            if self._places[row] == "untouched" or paints[row, column] < OTHER_PAINT:
                slack_in = evidence.slack_in(self._known[row], self._found[column])
                misfits[row, column] = self._apart[row, column] / slack_in
        return dict(cheapest_pairs(misfits, 1.0))

    def _costs_of_moving(self, evidence: Evidence) -> Floats:
        """Leaves out how far."""
        arriving = FAINT_COST * self._is_faint
        was_there = np.array([evidence.is_new(model) is False for model in self._found])
        unchanged = (NOT_NEW_COST + arriving + 2 * self._leaving[:, None]) if evidence.is_fresh_view else MOST_COST
        moving = self._leaving[:, None] + was_there * unchanged
        return np.asarray(self._unlike + arriving + np.where(self._apart < NEAR_IN, 0, moving))

    def _costs_of_straying(self) -> Floats:
        """Where most of a unit stands still, one that is not found is more likely overlooked than gone elsewhere."""
        costs = np.zeros(len(self._known))
        for unit in self._units:
            if np.mean([index in self._still or self._places[index] == "untouched" for index in unit]) > 1 / 2:
                costs[unit] = self._leaving[unit]
        return costs

    def _groups(self, free: Ints) -> list[Ints]:
        """The units that the scan proposed."""
        return [free[group] for group in by_unit([self._found[index] for index in free])]

    def _looks_cost(self, unit: Ints, group: Ints) -> float:
        return float(np.median(self._costs[np.ix_(unit, group)].min(axis=1)))

    def _group_cost(self, unit: Ints, group: Ints) -> float:
        way_in = abs(self._new[group].mean() - self._old[unit].mean())
        miscount = abs(math.log(len(group) / len(unit)))
        return float(self._looks_cost(unit, group) + MISCOUNT_COST * miscount + min(way_in / WAY_IN, 3) ** 1.5)

    def _weights(self, members: Ints) -> Floats:
        """Casualties come off the rear rank, so a block that has lost one is matched by its front."""
        first = self._known[members[0]]
        if first.facing_deg is None or first.facing_guessed:
            return np.ones(len(members))
        ahead = (self._old[members] / cmath.rect(1, math.radians(first.facing_deg))).real
        return np.asarray(1 + FRONT_WEIGHT * (ahead - ahead.mean()))

    def _open(self, members: Ints) -> Ints:
        return np.array([i for i in members if i not in self.pairs and self._places[i] != "untouched"], int)

    def _free(self) -> Ints:
        return np.setdiff1d(np.arange(len(self._found)), list(self.pairs.values()))


def _cost_of_leaving(model: Model, evidence: Evidence) -> float:
    if evidence.place_of(model) == "unseen":
        return UNSEEN_COST / 2 if "hidden" in model.doubts else UNSEEN_COST
    return 0.0 if evidence.is_empty(model) else STILL_THERE_COST


def by_unit(models: Sequence[Model]) -> list[Ints]:
    """Their indices. A model with no unit is its own."""
    units = defaultdict(list)
    for index, model in enumerate(models):
        units[model.unit or model.id].append(index)
    return [np.array(members) for members in units.values()]
