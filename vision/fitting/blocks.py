"""Fits a ranked block as one grid, which gives its angle, steadies its models and finds those that are hidden."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.bases import Base, Rect
from ...models.detections import CLEAR, LIKELY, POSSIBLE, PROBABLE, UNLIKELY
from ...models.parameters import Regression, logit
from .footprints import Footprint, believe, centres_in, column, groups, near_pairs
from .grids import MOST_GAP_IN, SLOP_IN, Grid, fit_grid
from .inspection import Inspect, refine
from .overlaps import without_overlaps
from .scoring import DOUBTFUL, SURE

LEAST_ROOM, OFF_GRID = 0.18, 0.4
"""Shares of the pitch: how far from its cell a base of the block may be, if sharply seen and if vaguely."""
MOST_SEEDS = 8
UNCLEAR_BLOCK = (POSSIBLE + LIKELY) / 2
"""A block in which no base scores this is only offered. Crops, hedges and paving repeat as ranks do."""
TURN_IN_CELL_DEG = 0.45
SHARED_ERROR = 0.8
"""Alike bases mislead alike: this share of a usual member's error does not average out over the block."""
CELL_SIGMA_IN, CELL_SIGMA_DEG = 0.06, 4.0
"""How far from a first fit of its grid a model may stand."""


@dataclass(frozen=True, eq=False)
class Block:
    grid: Grid
    base: Base
    members: list[Footprint]
    worth: float

    def settle(
        self, number: int, describe: Callable[[list[Footprint]], None], inspect: Inspect, is_filled: Regression
    ) -> list[Footprint]:
        """Inspects and scores every cell of the rectangle round its members. Returns the candidates added."""
        members = self.members
        cells = self.grid.nearest(centres_in(members))[0]
        grid = fit_grid(self.grid, members, cells)[0]
        empty = np.array([cell for cell in _rectangle_around(cells) if not (cells == cell).all(axis=1).any()], int)
        added = [replace(members[0], belief=0.0, doubts=set()) for _ in empty]
        everyone, cells = members + added, np.vstack([cells, empty.reshape(-1, 2)])
        self._stand(everyone, grid, cells, number, inspect)
        describe(everyone)
        believe(everyone, _cell_features(everyone, cells, column(members, "score")), is_filled)
        for model in everyone:
            if model in added or model.score < UNLIKELY:
                model.doubts.add("hidden")
        for model in added:  # too few renders leave the inspector undecided for the regression to learn these
            if model.features["between"] > 1 and model.features["inspector"] >= 0:
                model.belief = max(model.belief, SURE)
            elif model.features["between"] < SURE and model.model_odds <= 0:
                model.belief = min(model.belief, DOUBTFUL)  # rear ranks are short
        if column(members, "score").max() < UNCLEAR_BLOCK:
            for model in everyone:
                model.belief = min(model.belief, (DOUBTFUL + SURE) / 2)
        _steady(everyone, cells, grid)
        return added

    def straighten(self, number: int, inspect: Inspect) -> None:
        """Its members keep their beliefs, and it gains none."""
        cells = self.grid.nearest(centres_in(self.members))[0]
        self._stand(self.members, self.grid, cells, number, inspect)
        _steady(self.members, cells, self.grid)

    def _stand(self, models: Sequence[Footprint], grid: Grid, cells: Ints, number: int, inspect: Inspect) -> None:
        for model, centre in zip(models, grid.place(cells), strict=True):
            model.base, model.block = self.base, number
            model.centre_in, model.angle_deg = centre, math.degrees(grid.angle)
            model.sigma_in, model.angle_sigma_deg = CELL_SIGMA_IN, CELL_SIGMA_DEG
            model.doubts.discard("size")  # the grid's pitch has settled it
        refine(models, inspect)


def find_blocks(footprints: Sequence[Footprint]) -> Iterator[Block]:
    """Each must be settled before the next is asked for. A clear base joins only a block of its own size and angle."""
    possible = [f for f in footprints if not f.is_hull and (isinstance(f.base, Rect) or f.score < CLEAR)]
    for group in groups(len(possible), *near_pairs(possible, MOST_GAP_IN)[:2]):
        pool = [possible[index] for index in group]
        seeds = [f for f in sorted(pool, key=lambda f: -f.belief) if isinstance(f.base, Rect) and f.belief > DOUBTFUL]
        while len(seeds) > 1:
            if not (block := _best_block(pool, seeds)):
                seeds.pop(0)
                continue
            yield block
            taken, room = centres_in([f for f in block.members if f.belief > SURE]), 0.8 * block.grid.sides_in.min()
            pool = [f for f in pool if f.block is None and (np.hypot(*(taken - f.centre_in).T) > room).all()]
            seeds = [seed for seed in seeds if seed in pool]


def loosened_round(added: Sequence[Footprint], footprints: Sequence[Footprint]) -> list[Footprint]:
    """The sure rectangles that touch a sure added one, however distantly. They are taken out of their blocks."""
    sure = without_overlaps([f for f in footprints if f.belief >= SURE and not f.is_hull])
    rects = [footprint for footprint in sure if isinstance(footprint.base, Rect)]
    patches = ([rects[index] for index in group] for group in groups(len(rects), *near_pairs(rects, MOST_GAP_IN)[:2]))
    loose = [footprint for patch in patches if any(each in added for each in patch) for footprint in patch]
    for footprint in loose:
        footprint.block = None
    return loose


def _best_block(pool: Sequence[Footprint], seeds: Sequence[Footprint]) -> Block | None:
    """Where the first seed's block is unclear, that seed may be off the grid itself, so others are tried."""
    first = _grow(pool, seeds[0])
    is_clear = np.median([member.score for member in first.members]) > (PROBABLE + CLEAR) / 2
    others = [_grow(pool, seed) for seed in seeds[1 : 2 if is_clear else MOST_SEEDS]]
    return max(filter(_is_a_block, (first, *others)), key=lambda block: block.worth, default=None)


def _is_a_block(block: Block) -> bool:
    return sum(member.base == block.base and member.belief > DOUBTFUL for member in block.members) >= 2


def _grow(pool: Sequence[Footprint], seed: Footprint) -> Block:
    """Spreads from one base to its neighbours, fitting again at each step."""
    points, grid = centres_in(pool), Grid(seed.centre_in, math.radians(seed.angle_deg), seed.sides_in)
    scores, sigmas, lengths = np.array([(f.score, f.sigma_in, f.length_in / seed.length_in) for f in pool]).T
    same_base = np.array([footprint.base == seed.base for footprint in pool])
    could_be = same_base | ((scores < CLEAR) & (abs(np.log(lengths)) < 0.5))
    room = np.minimum(LEAST_ROOM + 3 * sigmas / seed.sides_in.min(), OFF_GRID)
    leeway = np.radians([6 + 3 * footprint.angle_sigma_deg for footprint in pool])
    members, taken = np.array([pool.index(seed)]), np.zeros((1, 2), int)
    for _ in range(len(pool)):
        cells, off = grid.nearest(points)
        steps = abs(cells[:, None] - taken)
        beside = (steps.sum(axis=2).min(axis=1) <= 1) | ((steps.max(axis=2).min(axis=1) <= 1) & (len(taken) > 3))
        square = (abs(grid.turns_of(pool)) < leeway) | (scores < POSSIBLE)
        claims = np.where(could_be & beside & square & (off < room), scores**2 * (1 - (off / OFF_GRID) ** 2), 0)
        order = np.argsort(-claims)[: np.count_nonzero(claims)]
        chosen = np.sort(order[np.unique(cells[order], axis=0, return_index=True)[1]])
        if not len(chosen) or np.array_equal(chosen, members):
            break
        members, taken = chosen, cells[chosen]
        grid = fit_grid(grid, [pool[index] for index in members], taken)[0]
    worth = scores[members] ** 2 @ np.maximum(0, 1 - grid.nearest(points[members])[1] / OFF_GRID)
    return Block(grid, seed.base, [pool[index] for index in members], float(worth))


def _steady(models: Sequence[Footprint], cells: Ints, grid: Grid) -> None:
    """Fits the grid to the believable models, and draws each towards its cell."""
    beliefs = np.array([model.belief for model in models])
    firm = beliefs >= min(SURE, np.sort(beliefs)[-2])
    grid, covariance = fit_grid(grid, list(compress(models, firm)), cells[firm])
    misses, variances = centres_in(models) - grid.place(cells), np.array([model.sigma_in**2 for model in models])
    # A block that was pushed together by hand is looser than a tidy one: believe its own scatter.
    slop = max(SLOP_IN**2, float(np.median(((misses**2).sum(axis=1) / 1.39 - 1.5 * variances)[firm])))
    kept = slop / (slop + variances)
    shared_variances = np.einsum("nai,ij,naj->n", grid.slopes(cells), covariance, grid.slopes(cells)) / 2
    shared_variances += SHARED_ERROR**2 * np.median(variances[firm])
    centres = grid.place(cells) + misses * kept[:, None]
    for model, centre, variance in zip(models, centres, kept * variances + shared_variances, strict=True):
        model.centre_in, model.angle_deg = centre, math.degrees(grid.angle)
        model.sigma_in = math.sqrt(variance) + 2 * SLOP_IN * ("hidden" in model.doubts)
        model.angle_sigma_deg = math.hypot(math.degrees(math.sqrt(covariance[2, 2])), TURN_IN_CELL_DEG)


def _rectangle_around(cells: Ints) -> list[tuple[int, ...]]:
    return list(product(*(range(low, high + 1) for low, high in zip(cells.min(0), cells.max(0), strict=True))))


def _cell_features(models: Sequence[Footprint], cells: Ints, member_scores: Floats) -> dict[str, Floats]:
    """The inputs of the regression `is_filled`. The members come first, and then the empty cells.

    The inspector only compares the cells with each other, since it may doubt a whole block of an unfamiliar style.
    """
    beliefs, paints, odds = column(models, "belief"), column(models, "paint"), column(models, "model_odds").clip(-6, 6)
    scores = np.pad(member_scores, (0, len(models) - len(member_scores)))
    steps, filled = cells[None] - cells[:, None], np.maximum(beliefs, 0.3 * (scores > 0))
    ahead, behind, left, right = ((steps == step).all(axis=2) @ filled for step in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    trust = beliefs * scores**4 + 1e-9
    return {
        "inspector": odds - np.average(odds, weights=trust),
        "belief": logit(beliefs),
        "between": ahead * behind + left * right,
        "block_belief": np.full(len(models), logit(np.sort(beliefs)[-3:].mean())),
        "block_context_score": np.full(len(models), logit(min(LIKELY, column(models, "context_score").max()))),
        "odd_figure": _oddness(paints[:, :3], trust),
        "odd_base": _oddness(paints[:, 3:], trust),
    }


def _oddness(colours: Floats, trust: Floats) -> Floats:
    """How far each colour is from the trusted others, as the logarithm of a multiple of what is usual among them."""
    weights = trust * (1 - np.eye(len(trust)))
    apart = np.average(np.linalg.norm(colours[:, None] - colours, axis=2), axis=1, weights=weights) + 1
    return np.asarray(np.log(apart / np.average(apart, weights=trust)))
