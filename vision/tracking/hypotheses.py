"""Chooses, among many hypotheses at where each unit went, those that together explain a scan best.

Worths and costs are rough logarithms of odds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from .formations import Motion

MOST_SECONDS, MOST_NODES, GOOD_ENOUGH = 5.0, 20, 0.002


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Some known models went to some found ones. Any part of it may hold, but its cost is paid whole."""

    known: Ints
    found: Ints
    worths: Floats
    """(known, found)"""
    cost: float
    motion: Motion
    is_exact: bool
    """Whether they kept their shape."""

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The best, as a row and a column of `worths`."""
        return cheapest_pairs(-self.worths, 0)

    @cached_property
    def worth(self) -> float:
        return float(sum(self.worths[pair] for pair in self.pairs)) - self.cost


def cheapest_pairs(costs: Floats, most: float) -> list[tuple[int, int]]:
    """The assignment of least cost, in which leaving a row and a column unpaired costs `most`."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.minimum(costs, most))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if costs[pair] < most]


def best_together(hypotheses: Sequence[Hypothesis], units: Ints, parting_costs: Floats) -> list[Hypothesis]:
    """Those worth most in all, when each model is paired only once: a small integer program.

    `units` numbers each known model's. A unit pays its parting cost for each hypothesis after its first.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import block_array, coo_array, eye_array, vstack

    if not hypotheses:
        return []
    pairs = [
        (number, hypothesis.known[row], hypothesis.found[column], hypothesis.worths[row, column])
        for number, hypothesis in enumerate(hypotheses)
        for row, column in hypothesis.pairs
    ]
    owners, known, found, worths = map(np.array, zip(*pairs, strict=True))
    count, each = len(hypotheses), np.arange(len(pairs))
    once = vstack([coo_array((np.ones(len(each)), (models, each))) for models in (known, found)])
    of_guess = coo_array((np.ones(len(each)), (each, owners)))
    of_unit = np.arange(len(parting_costs))[:, None] == [units[hypothesis.known[0]] for hypothesis in hypotheses]
    limits = block_array(
        [[None, once, None], [-of_guess, eye_array(len(each)), None], [of_unit, None, -eye_array(len(of_unit))]]
    )
    result = milp(
        np.r_[[hypothesis.cost for hypothesis in hypotheses], -worths, parting_costs],
        integrality=np.r_[np.ones(count), np.zeros(len(each) + len(of_unit))],
        bounds=Bounds(0, np.r_[np.ones(count + len(each)), np.full(len(of_unit), count)]),
        constraints=LinearConstraint(limits, ub=np.repeat([1, 0, 1], [once.shape[0], len(each), len(of_unit)])),
        options={"time_limit": MOST_SECONDS, "node_limit": MOST_NODES, "mip_rel_gap": GOOD_ENOUGH, "presolve": False},
    )
    if result.x is None:  # there was no time, so each pair must choose for itself
        return list(hypotheses)
    return [hypothesis for hypothesis, taken in zip(hypotheses, result.x, strict=False) if taken > 1 / 2]
