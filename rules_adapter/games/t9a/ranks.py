"""Ranks and files, found by laying a grid on a unit's bases [3.B, 21.A.b.3, 21.A.b.48]."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from ....core.lengths import MM_PER_IN
from ...geometry import Frame, Point, linked_groups, turn_deg
from .facing import ROUNDING_DEG
from .footprints import Footprint
from .limits import EQUAL_IN, within
from .traits import Height, Model, Troops

Spot: TypeAlias = tuple[int, int]
"""A rank and a file."""

_SKIRMISH_GAP_IN = 12.5 / MM_PER_IN
_FULL_RANK: dict[Height, int] = {"standard": 5, "large": 3, "gigantic": 1}
_LINE_FORMATION = 8
_MOST_RANK_BONUS = 3


class Cell(NamedTuple):
    """The troops' base, and the gap between two of them."""

    width_in: float
    depth_in: float
    gap_in: float
    stretch: float = 1.0

    @property
    def pitch_in(self) -> tuple[float, float]:
        return (self.width_in + self.gap_in) * self.stretch, (self.depth_in + self.gap_in) * self.stretch

    def filled_by(self, base: Model | Footprint) -> Spot | None:
        """How many ranks and files a matching base fills; None for a mismatched one."""
        ranks, files = round(base.depth_in / self.depth_in), round(base.width_in / self.width_in)
        off_in = max(abs(base.depth_in - ranks * self.depth_in), abs(base.width_in - files * self.width_in))
        return (ranks, files) if within(off_in, 0) and (ranks == files == 1 or not self.gap_in) else None


def cell_of(models: Sequence[Model], is_skirmishing: bool) -> Cell:
    gap_in = _SKIRMISH_GAP_IN if is_skirmishing else 0.0
    if troops := [model for model in models if not model.traits.character]:
        return Cell(*Counter((model.width_in, model.depth_in) for model in troops).most_common(1)[0][0], gap_in)
    cells = dict.fromkeys(Cell(model.width_in, model.depth_in, gap_in) for model in models)
    return min(cells, key=lambda cell: sum(cell.filled_by(model) is None for model in models))


class Ranks:
    """The grid that fits most of the bases, which come in the order of their ids. Every tie goes to the lowest."""

    def __init__(
        self, bases: Sequence[Footprint], troops: Troops, frame: Frame, cell: Cell, slack: tuple[float, float]
    ) -> None:
        self._troops, self._frame, self._cell = troops, frame, cell
        self._bases = {base.id: base for base in bases}
        self.slack_in, slack_deg = slack
        turns_deg = {base.id: abs(turn_deg(frame.facing_deg, base.frame.facing_deg)) for base in bases}
        self.turned_deg = {name: turn for name, turn in turns_deg.items() if turn > slack_deg + ROUNDING_DEG}
        self.sizes = {base.id: size for base in bases if (size := cell.filled_by(base))}
        """The ranks and files that each matching base fills."""
        self.misses: dict[str, Point] = {}
        """For each model, the way from it to the nearest place that it might have: forward and to the left."""
        self.sharing: set[str] = set()
        self.filled: dict[Spot, str] = {}
        """The kept cells. Rank 0 is the first, and files run from the left."""
        self._front_left = self._fill()
        self.beside = self._stand_mismatched()
        """The mismatched characters that stand properly on a flank."""
        self.by_rank = Counter(rank for rank, _ in self.filled)
        self.by_file = Counter(file for _, file in self.filled)

    @property
    def full_ranks(self) -> int:
        if self._troops.mostly("light_troops"):
            return 0
        return sum(count >= _FULL_RANK[self._troops.height] for count in self.by_rank.values())

    @property
    def is_line_formation(self) -> bool:
        return self.by_rank[0] >= _LINE_FORMATION

    @property
    def rank_bonus(self) -> int:
        return 0 if self.is_line_formation else min(max(self.full_ranks - 1, 0), _MOST_RANK_BONUS)

    def rank_of(self, name: str) -> int:
        """The rank that a model's front is in, from 0. A stray takes the nearest."""
        base = self._bases[name]
        back_in = self._front_left[0] - self._frame.local(base.centre)[0] - (base.depth_in - self._cell.depth_in) / 2
        return max(round(back_in / self._cell.pitch_in[1]), 0)

    def place_of(self, name: str) -> Footprint:
        """The nearest place that a model might have."""
        base = self._bases[name]
        centre = Frame(base.centre, self._frame.facing_deg).point(*self.misses.get(name, (0, 0)))
        return base.placed(Frame(centre, self._frame.facing_deg))

    def _first_cell(self, name: str) -> Point:
        """The middle of the front-left cell of a matching base, in the unit's frame."""
        (forward, left), (ranks, files) = self._frame.local(self._bases[name].centre), self.sizes[name]
        across_in, deep_in = self._cell.pitch_in
        return forward + (ranks - 1) * deep_in / 2, left + (files - 1) * across_in / 2

    def _best_pin(self, firsts: dict[str, Point]) -> Point:
        across_in, deep_in = self._cell.pitch_in
        best, best_count = next(iter(firsts.values())), 0
        for ahead, beside in (at for name, at in firsts.items() if name not in self.turned_deg):
            count = sum(
                math.hypot(math.remainder(forward - ahead, deep_in), math.remainder(left - beside, across_in))
                <= self.slack_in + EQUAL_IN
                for forward, left in firsts.values()
            )
            if count > best_count:
                best, best_count = (ahead, beside), count
            if count == len(firsts):
                break
        return best

    def _fill(self) -> Point:
        """Keeps the largest set of cells joined side to side, and returns the middle of its front-left one."""
        across_in, deep_in = self._cell.pitch_in
        firsts = {name: self._first_cell(name) for name in self.sizes}
        ahead, beside = self._best_pin(firsts)
        taken: dict[Spot, str] = {}
        for name, (forward, left) in firsts.items():
            rank, file = round((ahead - forward) / deep_in), round((beside - left) / across_in)
            self.misses[name] = ahead - rank * deep_in - forward, beside - file * across_in - left
            if within(math.hypot(*self.misses[name]), self.slack_in):
                ranks, files = self.sizes[name]
                spots = list(product(range(rank, rank + ranks), range(file, file + files)))
                if taken.keys().isdisjoint(spots):
                    taken.update(dict.fromkeys(spots, name))
                else:
                    self.sharing.add(name)
        links = [(spot, next_) for spot in taken for next_ in _behind_and_right(spot) if next_ in taken]
        kept = linked_groups(list(taken), links)[0]
        first_rank, first_file = min(rank for rank, _ in kept), min(file for _, file in kept)
        self.filled = {(rank - first_rank, file - first_file): taken[rank, file] for rank, file in kept}
        return ahead - first_rank * deep_in, beside - first_file * across_in

    def _stand_mismatched(self) -> list[str]:
        """One may touch each flank, fronts level. Beside skirmishers it may also keep their gap."""
        cell, (ahead, beside) = self._cell, self._front_left
        last_file = max(file for _, file in self.filled)
        flanks = {1: beside + cell.width_in / 2, -1: beside - last_file * cell.pitch_in[0] - cell.width_in / 2}
        standing: dict[int, str] = {}
        for name, base in self._bases.items():
            if name in self.sizes or self._troops.flags[name].isdisjoint(("character", "war_platform")):
                continue
            forward, left = self._frame.local(base.centre)
            way = min(flanks, key=lambda way: abs(flanks[way] - left))
            sideways = (flanks[way] + way * (base.width_in / 2 + gap_in) - left for gap_in in (0, cell.gap_in))
            self.misses[name] = ahead + (cell.depth_in - base.depth_in) / 2 - forward, min(sideways, key=abs)
            if within(math.hypot(*self.misses[name]), self.slack_in) and standing.setdefault(way, name) != name:
                self.sharing.add(name)
        return list(standing.values())


def _behind_and_right(spot: Spot) -> tuple[Spot, Spot]:
    rank, file = spot
    return (rank + 1, file), (rank, file + 1)
