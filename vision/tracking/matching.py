"""The matcher: which of the models just found is which of those known, by place, formation and appearance."""

import cmath
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.table import Model
from ..appearance import is_doubted, places_of, unlike, unlike_figures
from .evidence import Evidence
from .formations import EXACT_WORTH, FIT_IN, MEMBERS_TOLL, USUAL_WAY_IN, Motion, closeness, likely_motions, toll
from .hypotheses import Hypothesis, best_together, cheapest_pairs
from .still import still_pairs

KNOWN_WORTH, DOUBTED_WORTH = 3.0, 1.5
"""Of finding a known model again, and one that the last scan was unsure of."""
LONER_WORTH = 3.0
"""Besides, if it is within a usual move. A lone model has no shape to be known by, and looks unlike from behind."""
NEW_WORTH, FOUND_WORTH, FAINT_WORTH = 7.0, 5.0, 2.0
"""Of explaining a found model that has surely just been put there, any other, and a faint one."""
UNSEEN_COST, STILL_THERE_COST, NOT_NEW_COST = 2.0, 3.0, 1.5
"""For supposing that a model has moved from a place out of sight, or not empty; or to one that has not changed."""
STILL_COST, LOOSE_COST, EXACT_COST = 1.0, 2.0, 6.0
"""For a hypothesis that models stand still, moved anyhow, or moved as one body. A few fit some shape by chance."""
MISCOUNT_COST, STRAGGLING_COST, AT_ODDS_COST = 1.5, 2.5, 4.0
"""For a group of another number, a model out of formation, and one against it."""
PARTING_COST, RANKED_PARTING_COST = 4.0, 14.0
"""For each further way that a unit has gone. Without it, two like units each take the best-fitting half of both."""
INTRUDING_COST = 1.0
"""For each model. It is small, since losses can leave one unit with another's number."""
LOOKS_WEIGHT, SAME_LOOKS, OTHER_PAINT = 0.8, 1.5, 6.5
LONG_WAY_IN, FAR_COST_PER_IN = 12.0, 0.15
HOST_IN, HOSTS_LOOKS, FEW_STRAYS = 3.0, 4.0, 2
ALL_STILL = 0.9
NEAR_IN, SPREAD_IN, STRAY_IN = 1.0, 2.0, 8.0
MOST_HYPOTHESES, ROUNDS = 4, 3
FRONT_WORTH_PER_IN = 0.3
STANDING = Motion(1, 0)
_Pairs = dict[int, tuple[int, Hypothesis]]
"""By a known model's index: the found one's, and the hypothesis that pairs them."""


@dataclass
class Body:
    """Those of a unit that went the same way, by their indices."""

    pairs: dict[int, int] = field(default_factory=dict)
    missing: list[int] = field(default_factory=list)
    """Known models that stood among them, and are not found."""


def match(known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> dict[int, int]:
    """Indices of `found`, by indices of `known`. Any of either may be left over."""
    return {old: new for body in match_bodies(known, found, evidence) for old, new in body.pairs.items()}


def match_bodies(known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> list[Body]:
    """Each unit may have stood still, moved as one body or several, or moved anyhow.

    The hypotheses are weighed all together, so that no unit takes the models that another needs more.
    """
    if not known or not found:
        return [Body(missing=unit.tolist()) for unit in by_unit(known)]
    return _Matching(known, found, evidence).bodies()


def by_unit(models: Sequence[Model]) -> list[Ints]:
    """Their indices. A model with no unit is its own."""
    units = defaultdict(list)
    for index, model in enumerate(models):
        units[model.unit or model.id].append(index)
    return [np.array(members) for members in units.values()]


class _Matching:
    def __init__(self, known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> None:
        self._known, self._found, self._is_by_hand = known, found, evidence.is_by_hand
        self._old, self._new = places_of(known), places_of(found)
        self._apart = abs(self._old[:, None] - self._new)
        self._places = np.array([evidence.place_of(model) for model in known])
        self._units, self._still = by_unit(known), self._standing_still(evidence)
        self._unit_of = np.zeros(len(known), int)
        for number, unit in enumerate(self._units):
            self._unit_of[unit] = number
        self._groups = np.array([model.unit or model.id for model in found])
        self._is_faint = np.array([is_doubted(model) for model in found])
        self._settled = dict(self._surely_still())
        self._is_open = ~np.isin(np.arange(len(known)), list(self._settled)) & (self._places != "untouched")
        self._free = np.setdiff1d(np.arange(len(found)), list(self._settled.values()))
        self._is_new = np.array([evidence.is_new(model) for model in found])
        self._is_likely = (unlike(known, found) < 2 * SAME_LOOKS) & np.not_equal(self._is_new, False)
        """(known, found): it looks like the model, and was not there before."""
        self._worths = self._worths_of_pairs(evidence)

    def bodies(self) -> list[Body]:
        """What is left of a unit after one round may be a second body, or have been crowded out by another's shape."""
        units = [(members, len(unit)) for unit in self._units if len(members := unit[self._is_open[unit]])]
        hypotheses = [self._hypothesis(members, STANDING, STILL_COST, is_exact=True) for members, _ in units]
        pairs: _Pairs = {}
        exact: _Pairs = {}
        parting_costs = np.array([_cost_of_parting([self._known[index] for index in unit]) for unit in self._units])
        for _ in range(ROUNDS):
            free = np.setdiff1d(self._free, [new for new, _ in exact.values()])
            for members, strength in units:
                if len(rest := np.setdiff1d(members, list(exact))):
                    hypotheses += self._as_one_body(members, rest, free, exact)
                    hypotheses += self._anyhow(rest, free, is_part=len(rest) < strength)
            hypotheses = [hypothesis for hypothesis in hypotheses if hypothesis.worth > 0]
            pairs, count = self._paired(best_together(hypotheses, self._unit_of, parting_costs)), len(exact)
            exact = {old: (new, hypothesis) for old, (new, hypothesis) in pairs.items() if hypothesis.is_exact}
            if len(exact) in (count, self._is_open.sum()):
                break
        if self._is_by_hand:
            pairs = self._with_strays_home(self._without_wild_guesses(pairs))
        return [body for unit in self._units for body in self._bodies_of(unit, pairs)]

    def _without_wild_guesses(self, pairs: _Pairs) -> _Pairs:
        """A faint base shows where a model has gone only if a comrade is clearly seen to have gone the same way, or
        if it is likely by itself."""
        clear = {hypothesis for new, hypothesis in pairs.values() if not self._is_faint[new]}
        counts = Counter(hypothesis for _, hypothesis in pairs.values() if hypothesis.is_exact)
        return {
            old: (new, hypothesis)
            for old, (new, hypothesis) in pairs.items()
            if hypothesis in clear
            or counts[hypothesis] > 2
            or self._is_likely[old, new]
            or self._apart[old, new] < NEAR_IN
        }

    def _with_strays_home(self, pairs: _Pairs) -> _Pairs:
        """One that has left its unit for the middle of a like one is that unit's: an overlooked model, or a new one."""
        owners = np.full(len(self._found), -1)
        for old, new in (self._settled | {old: new for old, (new, _) in pairs.items()}).items():
            owners[new] = self._unit_of[old]
        looks, kept = unlike(self._found, self._found), dict(pairs)
        for old, (new, _) in pairs.items():
            apart, is_own = abs(self._new - self._new[new]), owners == self._unit_of[old]
            hosts = owners[(apart < HOST_IN) & (looks[new] < HOSTS_LOOKS) & (owners >= 0) & ~is_own]
            with_it = (is_own & (apart < 2 * HOST_IN)).sum()
            strangers = ((self._groups == self._groups[new]) & (owners < 0)).sum()
            is_among_others = len(hosts) or (strangers > FEW_STRAYS and self._apart[old, new] > LONG_WAY_IN)
            if (
                not is_among_others
                or with_it > FEW_STRAYS
                or 2 * with_it >= is_own.sum()
                or self._apart[old, new] < NEAR_IN
            ):
                continue
            del kept[old]
            unit = self._units[np.bincount(hosts).argmax()].tolist() if len(hosts) else []
            spare = [each for each in unit if each not in kept and self._is_open[each]]
            if spare and (mates := [kept[each][1] for each in unit if each in kept]):
                kept[max(spare, key=lambda each: self._worths[each, new])] = new, mates[0]
        return kept

    def _as_one_body(self, members: Ints, rest: Ints, free: Ints, exact: _Pairs) -> Iterator[Hypothesis]:
        """By the shape of the `rest` of them; or with their neighbours, since a scan may take one unit for two."""
        hypotheses = []
        for motion in likely_motions(self._old[rest], self._new[free], self._worths[np.ix_(rest, free)]):
            fitting, at_odds = self._fit(rest, free, motion)
            if fitting > 2 * at_odds:
                hypotheses.append(self._hypothesis(members, motion, EXACT_COST + AT_ODDS_COST * at_odds, is_exact=True))
        yield from _best_few(hypotheses)
        is_beside = abs(self._old[:, None] - self._old[rest]).min(axis=1) < SPREAD_IN
        is_beside[members] = False
        for motion in dict.fromkeys(hypothesis.motion for old, (_, hypothesis) in exact.items() if is_beside[old]):
            yield self._hypothesis(members, motion, LOOSE_COST, is_exact=True)

    def _fit(self, members: Ints, free: Ints, motion: Motion) -> tuple[int, int]:
        """How many of them land on found models, and how many do not though those have comrades to spare."""
        is_landed = (abs(motion.of(self._old[members])[:, None] - self._new[free]) < FIT_IN).any(axis=0)
        groups = self._groups[free]
        spare = np.isin(groups, groups[is_landed]) & ~is_landed & ~self._is_faint[free]
        return int(is_landed.sum()), int(min(spare.sum(), len(members) - is_landed.sum()))

    def _anyhow(self, members: Ints, free: Ints, is_part: bool) -> list[Hypothesis]:
        """About where they were, or to one of the units that the scan proposed."""
        hypotheses = []
        for group in (free[self._groups[free] == name] for name in np.unique(self._groups[free])):
            cost = LOOSE_COST + MISCOUNT_COST * abs(math.log(len(group) / len(members)))
            shift = complex(self._new[group].mean() - self._old[members].mean())
            if (self._worths[np.ix_(members, group)] > 0).any() and not (is_part and abs(shift) > 2 * STRAY_IN):
                hypotheses.append(self._hypothesis(members, Motion(1, shift), cost, is_exact=False))
        return [self._hypothesis(members, STANDING, LOOSE_COST, is_exact=False), *_best_few(hypotheses)]

    def _hypothesis(self, members: Ints, motion: Motion, cost: float, is_exact: bool) -> Hypothesis:
        old = self._old[members]
        misses = abs(motion.of(old)[:, None] - self._new[self._free])
        near = misses.min(axis=0) < STRAY_IN
        found, misses = self._free[near], misses[:, near]
        fits = -2 * np.log1p((misses / SPREAD_IN) ** 2)
        way = float(toll(abs((motion.of(old) - old).mean()), motion.turn))
        if is_exact:
            fits = np.maximum(closeness(misses), fits - STRAGGLING_COST)
        if is_exact and motion is STANDING:
            fits[np.array([self._still.get(index, -1) for index in members])[:, None] == found] = EXACT_WORTH
        worths = self._worths[np.ix_(members, found)] + fits - MEMBERS_TOLL * way * (len(members) > 1)
        return Hypothesis(members, found, worths, cost + way, motion, is_exact)

    def _paired(self, chosen: Sequence[Hypothesis]) -> _Pairs:
        worths, owners = np.zeros(self._apart.shape), np.zeros(self._apart.shape, int)
        for number, hypothesis in enumerate(chosen):
            cells = np.ix_(hypothesis.known, hypothesis.found)
            owners[cells] = np.where(hypothesis.worths > worths[cells], number, owners[cells])
            worths[cells] = np.maximum(hypothesis.worths, worths[cells])
        return {old: (new, chosen[owners[old, new]]) for old, new in cheapest_pairs(-worths, 0)}

    def _bodies_of(self, unit: Ints, pairs: _Pairs) -> list[Body]:
        """One that is not found belongs with its nearest neighbour."""
        bodies: defaultdict[Hypothesis | None, Body] = defaultdict(Body)
        body_of = {}
        for index in unit.tolist():
            if index in pairs or index in self._settled:
                new, hypothesis = pairs.get(index) or (self._settled[index], None)
                body_of[index] = bodies[hypothesis]
                body_of[index].pairs[index] = new
        for index in np.setdiff1d(unit, list(body_of)).tolist():
            apart = {other: abs(self._old[other] - self._old[index]) for other in body_of if self._is_open[other]}
            (body_of[min(apart, key=apart.__getitem__)] if apart else bodies[None]).missing.append(index)
        return list(bodies.values())

    def _standing_still(self, evidence: Evidence) -> dict[int, int]:
        """Sizes are left out of it: a player may have corrected one that the camera goes on misreading."""
        allowed = (self._apart < NEAR_IN) & (
            (self._places == "untouched")[:, None] | (unlike_figures(self._known, self._found) < OTHER_PAINT)
        )
        for row, column in np.argwhere(allowed):
            allowed[row, column] = self._apart[row, column] < evidence.slack_in(self._known[row], self._found[column])
        rows, columns = ({model.id: n for n, model in enumerate(models)} for models in (self._known, self._found))
        return {rows[pair.ours.id]: columns[pair.theirs.id] for pair in still_pairs(self._known, self._found, allowed)}

    def _surely_still(self) -> Iterator[tuple[int, int]]:
        """Those whose pixels have not changed, and the units in which nearly all that are in view have not moved."""
        for unit in self._units:
            is_settled = self._share_still(unit) >= ALL_STILL
            for index in unit.tolist():
                if index in self._still and (is_settled or self._places[index] == "untouched"):
                    yield index, self._still[index]

    def _share_still(self, unit: Ints) -> float:
        still = sum(index in self._still or self._places[index] == "untouched" for index in unit)
        return float(still / max(1, (self._places[unit] != "unseen").sum()))

    def _worths_of_pairs(self, evidence: Evidence) -> Floats:
        """(known, found). It leaves out the way from the one to the other."""
        is_new = self._is_new
        explained = np.where(self._is_faint, FAINT_WORTH, np.where(np.equal(is_new, False), FOUND_WORTH, NEW_WORTH))
        kept = np.array([DOUBTED_WORTH if is_doubted(model) else KNOWN_WORTH for model in self._known])
        leaving = np.array([_cost_of_leaving(model, evidence) for model in self._known])
        was_there = np.tile(np.equal(is_new, False), (len(self._known), 1))
        for unit in self._units:
            kept[unit] += self._lead(unit)
            was_there[unit] &= self._apart[unit].min(axis=0) > NEAR_IN / 2  # it may have stepped into a comrade's place
            if len(unit) > 1 and self._share_still(unit) > 1 / 2:  # it is more likely overlooked than gone elsewhere
                leaving[unit] *= 2
        unchanged = NOT_NEW_COST * (1 + self._apart / STRAY_IN) + leaving[:, None] if evidence.is_fresh_view else np.inf
        moving = leaving[:, None] * (1 + self._apart / (2 * STRAY_IN)) + np.where(was_there, unchanged, 0)
        looks = LOOKS_WEIGHT * unlike(self._known, self._found)
        moving += self._costs_of_intruding(looks)
        if evidence.is_by_hand:  # much was hidden from the last photo, so a stranger need not be anyone known
            moving += FAR_COST_PER_IN * np.maximum(0, self._apart - LONG_WAY_IN) * (1 + looks / SAME_LOOKS)
            moving -= (FOUND_WORTH - FAINT_WORTH) * (self._is_likely & self._is_faint)
        for [index] in (unit for unit in self._units if len(unit) == 1 and not leaving[unit[0]]):
            moving[index] -= LONER_WORTH * (self._apart[index] < USUAL_WAY_IN) * ~self._is_faint
        return np.asarray(kept[:, None] + explained - looks - np.where(self._apart < NEAR_IN, 0, moving))

    def _costs_of_intruding(self, looks: Floats) -> Floats:
        """A group with the number and the looks of one unit is seldom another's, though part may have its shape."""
        costs, units = np.zeros(self._apart.shape), [unit for unit in self._units if self._is_open[unit].all()]
        for group in (group for group in by_unit(self._found) if len(group) > 2):
            fellows = (unit for unit in units if len(unit) == len(group))
            if any(np.median(looks[np.ix_(unit, group)].min(axis=1)) < SAME_LOOKS for unit in fellows):
                for unit in (unit for unit in self._units if len(unit) != len(group)):
                    costs[np.ix_(unit, group)] = INTRUDING_COST
        return costs

    def _lead(self, members: Ints) -> Floats:
        """Casualties come off the rear rank, so a block that has lost one is matched by its front."""
        first = self._known[members[0]]
        if first.facing_deg is None or first.facing_guessed:
            return np.zeros(len(members))
        ahead = (self._old[members] / cmath.rect(1, math.radians(first.facing_deg))).real
        return np.asarray(FRONT_WORTH_PER_IN * (ahead - ahead.mean()))


def _best_few(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    best = sorted(hypotheses, key=lambda hypothesis: -hypothesis.worth)[:MOST_HYPOTHESES]
    return [hypothesis for hypothesis in best if hypothesis.worth > best[0].worth / 3]


def _cost_of_parting(unit: Sequence[Model]) -> float:
    return RANKED_PARTING_COST if 2 * sum(model.block is not None for model in unit) > len(unit) else PARTING_COST


def _cost_of_leaving(model: Model, evidence: Evidence) -> float:
    place = evidence.place_of(model)
    if place == "unseen":
        return UNSEEN_COST / 2 if "hidden" in model.doubts else UNSEEN_COST
    return 0.0 if place == "open" and evidence.is_empty(model) else STILL_THERE_COST
