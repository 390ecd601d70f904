"""Fits a ranked block as one grid, which gives its angle, steadies its models and finds those that are hidden."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..core.arrays import Floats, Ints, Mask
from ..core.bases import Rect
from .footprints import Footprint, centres_in, groups, near_pairs

MEMBER_BELIEF = 0.25
MOST_GAP_IN = 0.16
"""Between neighbours in a block."""
USUAL_GAP_IN, GAP_SIGMA_IN = 0.025, 0.035
SLOP_IN = 0.012
"""How far from its cell a model stands in a tidy block, along each axis."""
OFF_GRID = 0.3
"""A share of the pitch. A base further than this from its cell is not of the block."""
TURN_IN_CELL_DEG = 0.5


@dataclass(frozen=True, eq=False)
class _Grid:
    origin: Floats
    angle: float
    """In radians, along the bases' depth."""
    pitch: Floats

    @property
    def axes(self) -> Floats:
        return np.array([[math.cos(self.angle), math.sin(self.angle)], [-math.sin(self.angle), math.cos(self.angle)]])

    def place(self, cells: Ints) -> Floats:
        return np.asarray(self.origin + (cells * self.pitch) @ self.axes)

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """Each point's cell, and how far from its middle it is, as a share of the pitch."""
        exact = (points - self.origin) @ self.axes.T / self.pitch
        return np.rint(exact).astype(int), np.linalg.norm(exact - np.rint(exact), axis=-1)


def fit_blocks(footprints: list[Footprint]) -> None:
    """Moves each block's models towards their cells, and adds a model to each empty cell that others hem in."""
    rects = [f for f in footprints if isinstance(f.base, Rect) and not f.is_hull]
    first, second, apart = near_pairs(rects, MOST_GAP_IN)
    linked = [
        rects[a].base == rects[b].base and distance < 1.1 * np.hypot(*rects[a].sides_in)
        for a, b, distance in zip(first, second, apart, strict=True)
    ]
    number = 0
    for group in groups(len(rects), first, second, np.array(linked, bool)):
        pool = [rects[index] for index in group]
        while found := _largest_block(pool):
            grid, members = found
            number += 1
            footprints += _settle(grid, members, number)
            pool = [footprint for footprint in pool if footprint.block is None]


def _largest_block(pool: Sequence[Footprint]) -> tuple[_Grid, list[Footprint]] | None:
    if sum(footprint.belief >= MEMBER_BELIEF for footprint in pool) < 2:
        return None
    beliefs = np.array([footprint.belief for footprint in pool])
    best: tuple[float, _Grid, Ints] | None = None
    for seed in np.argsort(-beliefs)[:4]:
        grid, members, worth = _grow(pool, int(seed))
        if (beliefs[members] >= MEMBER_BELIEF).sum() >= 2 and (best is None or worth > best[0]):
            best = worth, grid, members
    return (best[1], [pool[index] for index in best[2]]) if best else None


def _grow(pool: Sequence[Footprint], seed: int) -> tuple[_Grid, Ints, float]:
    """Spreads from one base to its neighbours, fitting again at each step. Returns the grid, members and their worth."""
    points, beliefs = centres_in(pool), np.array([footprint.belief for footprint in pool])
    sigmas, sides = np.array([footprint.sigma_in for footprint in pool]), pool[seed].sides_in
    grid = _Grid(points[seed], math.radians(pool[seed].angle_deg), sides + USUAL_GAP_IN)
    members, taken = np.array([seed]), np.zeros((1, 2), int)
    for _ in range(len(pool)):
        cells, off = grid.nearest(points)
        beside = (abs(cells[:, None] - taken).sum(axis=2) <= 1).any(axis=1)
        room = np.clip(0.08 + 3.5 * sigmas / sides.min(), 0.2, OFF_GRID + 0.1)
        claims = np.where(beside & (off < room) & _square_to(grid, pool), beliefs * (1 - off / (2 * room)), 0)
        order = np.argsort(-claims)[: np.count_nonzero(claims)]
        chosen = np.sort(order[np.unique(cells[order], axis=0, return_index=True)[1]])
        if not len(chosen) or np.array_equal(chosen, members):
            break
        members, taken = chosen, cells[chosen]
        grid = _fit(grid, [pool[index] for index in members], taken)[0]
    off = grid.nearest(points[members])[1]
    return grid, members, float(beliefs[members] @ np.maximum(0, 1 - off / OFF_GRID))


def _turns_from(grid: _Grid, members: Sequence[Footprint]) -> Floats:
    """In radians, to the nearest way that each base would lie the same."""
    depth, width = members[0].sides_in
    period = math.pi / 2 if depth == width else math.pi
    return (np.radians([member.angle_deg for member in members]) - grid.angle + period / 2) % period - period / 2


def _square_to(grid: _Grid, pool: Sequence[Footprint]) -> Mask:
    return abs(_turns_from(grid, pool)) < np.radians([6 + 3 * footprint.angle_sigma_deg for footprint in pool])


def _fit(grid: _Grid, members: Sequence[Footprint], cells: Ints) -> tuple[_Grid, Floats]:
    """Weighted least squares for the origin, the angle and the two pitches, with their covariance."""
    points, sides = centres_in(members), members[0].sides_in
    sigmas = np.hypot([member.sigma_in for member in members], SLOP_IN)
    turn_sigmas = np.radians([1.5 + member.angle_sigma_deg for member in members])
    for _ in range(3):
        misses, turns = (points - grid.place(cells)) @ grid.axes.T, _turns_from(grid, members)
        weights = np.repeat(1 / (sigmas**2 + (misses**2).sum(axis=1) / 6), 2)
        slopes = _slopes(grid, cells).reshape(-1, 5)
        turn_weights = 1 / (turn_sigmas**2 + turns**2 / 3) / math.sqrt(len(members))  # their errors are alike
        prior = np.array([0, 0, turn_weights.sum(), GAP_SIGMA_IN**-2, GAP_SIGMA_IN**-2])
        pull = np.r_[0, 0, turn_weights @ turns, (sides + USUAL_GAP_IN - grid.pitch) / GAP_SIGMA_IN**2]
        covariance = np.linalg.inv(slopes.T * weights @ slopes + np.diag(prior))
        step = covariance @ (slopes.T @ (weights * misses.ravel()) + pull)
        pitch = np.clip(grid.pitch + step[3:], sides, sides + MOST_GAP_IN)
        grid = _Grid(grid.origin + step[:2] @ grid.axes, grid.angle + step[2], pitch)
    return grid, covariance


def _slopes(grid: _Grid, cells: Ints) -> Floats:
    """(n, 2, 5): how each cell moves along the grid's axes with each unknown."""
    slopes = np.zeros((len(cells), 2, 5))
    slopes[:, :, :2] = np.eye(2)
    slopes[:, :, 2] = (cells * grid.pitch)[:, ::-1] * (-1, 1)
    slopes[:, 0, 3], slopes[:, 1, 4] = cells.T
    return slopes


def _settle(grid: _Grid, members: Sequence[Footprint], number: int) -> list[Footprint]:
    """Returns the models added."""
    cells = grid.nearest(centres_in(members))[0]
    grid, covariance = _fit(grid, members, cells)
    misses = centres_in(members) - grid.place(cells)
    variances = np.array([member.sigma_in**2 for member in members])
    # A block that was pushed together by hand is looser than a tidy one: believe its own scatter.
    slop = max(SLOP_IN**2, float(np.median((misses**2).sum(axis=1) / 1.39 - 1.5 * variances)))
    slopes = _slopes(grid, cells)
    cell_variances = np.einsum("nai,ij,naj->n", slopes, covariance, slopes) / 2
    filled = {(row, file) for row, file in cells.tolist()}
    for member, cell, miss, own, shared in zip(members, cells.tolist(), misses, variances, cell_variances, strict=True):
        kept = slop / (slop + own)
        member.centre_in = member.centre_in - (1 - kept) * miss
        member.sigma_in = math.sqrt(kept * own + 2 * shared)
        member.angle_deg, member.block = math.degrees(grid.angle), number
        member.angle_sigma_deg = math.hypot(math.degrees(math.sqrt(2 * covariance[2, 2])), TURN_IN_CELL_DEG)
        if member.belief < MEMBER_BELIEF:
            member.doubts.add("hidden")
            member.sigma_in += 2 * SLOP_IN
        member.belief = _belief_in_cell(member.belief, cell, filled)
    model = max(members, key=lambda member: member.sigma_in)
    return [
        replace(
            model,
            centre_in=grid.place(np.array(cell)),
            sigma_in=model.sigma_in + 2 * SLOP_IN,
            belief=belief,
            doubts={"hidden"},
        )
        for cell in product(*(range(low, high + 1) for low, high in zip(cells.min(0), cells.max(0), strict=True)))
        if cell not in filled and (belief := _belief_in_cell(0, cell, filled)) > 0
    ]


def _belief_in_cell(own: float, cell: Sequence[int], filled: set[tuple[int, int]]) -> float:
    """A cell between two others is probably filled. One at the end of a rank may be empty: rear ranks are short."""
    row, file = cell
    beside = [(row + down, file + across) in filled for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1))]
    hemmed_in = (beside[0] and beside[1]) + (beside[2] and beside[3])
    if not own:
        return (0.0, 0.4, 0.7)[hemmed_in]
    return min(1.0, own + 0.05 + 0.06 * sum(beside) + 0.25 * hemmed_in)
