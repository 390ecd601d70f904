"""Parts a table's units into two armies, by what they look like and where they stand."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.looks import ALIKE, PARTS, apart, normalised, unpacked
from ..core.table import Model

SIDES = ("red", "blue")
PART_WEIGHTS = (0.2, 0.45, 0.35)
"""Of the figure's colours, the base's, and the texture. An army's units differ in much, but are based alike."""
NEARNESS, NEAR_IN = 0.7, 10.0
"""What it counts that two units stand together, and the distance at which that has fallen to a third."""
LEAST_IN_LINE, LEAST_APART_IN = 3, 10.0
DEPLOYED = (0.93, 0.97), (0, 0.4)
"""What it counts to be in the same one of two lines, by the share of the variance across them that the gap explains.
Real armies in mid-game reach 0.95, and deployed ones 0.96 to 1."""
ONE_ARMY = 0.5 * ALIKE
"""Two halves whose mean looks are as near as this may well be one army."""


def propose_sides(units: Sequence[Sequence[Model]]) -> list[str | None]:
    """The side that stands nearer the near edge is red. Where nothing tells two armies apart, none has a side."""
    if len(units) < 2:
        return [None] * len(units)
    looks, places, weights = _summaries(units)
    signs = _best_cut(_affinities(looks, places, weights), {})
    halves = [(weights * (signs == sign)) / max(weights[signs == sign].sum(), 1e-9) for sign in (1, -1)]
    means = normalised(np.array(halves) @ looks)
    if abs(signs.sum()) == len(units) or apart(means, means)[0, 1] < ONE_ARMY:
        return [None] * len(units)
    red = 1 if halves[0] @ places[:, 1] < halves[1] @ places[:, 1] else -1
    return [SIDES[int(sign != red)] for sign in signs]


def are_with_first(units: Sequence[Sequence[Model]], known: Mapping[int, bool]) -> list[bool]:
    """Whether each unit is of the first army, given that for some of each army."""
    signs = _best_cut(_affinities(*_summaries(units)), {index: 1 if each else -1 for index, each in known.items()})
    return [bool(sign > 0) for sign in signs]


def _summaries(units: Sequence[Sequence[Model]]) -> tuple[Floats, Floats, Floats]:
    """Each unit's mean looks, its middle, and its say. A large unit is seen better, but is still one unit."""
    looks = np.array([unpacked([model.looks for model in unit]).mean(axis=0) for unit in units])
    places = np.array([np.mean([(model.x_in, model.y_in) for model in unit], axis=0) for unit in units])
    return looks, places, np.array([len(unit) for unit in units]) ** 0.3


def _affinities(looks: Floats, places: Floats, weights: Floats) -> Floats:
    """(units, units): positive for two that are more alike, or nearer, than is usual on this table."""
    odd = normalised(looks - np.average(looks, axis=0, weights=weights))
    kernel = NEARNESS * np.exp(-np.linalg.norm(places[:, None] - places, axis=2) / NEAR_IN)
    kernel += _lines(places, weights)
    for part, weight in zip(PARTS, PART_WEIGHTS, strict=True):
        kernel += weight * odd[:, part] @ odd[:, part].T
    usual = np.average(kernel, axis=0, weights=weights)
    centred = kernel - usual - usual[:, None] + np.average(usual, weights=weights)
    return np.asarray(centred * np.outer(weights, weights) * (1 - np.eye(len(weights))))


def _lines(places: Floats, weights: Floats) -> Floats:
    """(units, units): for armies that face each other as deployed, by Otsu's threshold in each direction."""
    if len(places) < 2 * LEAST_IN_LINE:
        return np.zeros((len(places),) * 2)
    angles = np.radians(np.arange(0, 180, 3))
    depths = (places - np.average(places, axis=0, weights=weights)) @ np.array([np.cos(angles), np.sin(angles)])
    ranked = np.take_along_axis(depths, order := depths.argsort(axis=0), 0)
    shares = weights[order] / weights.sum()
    cuts = slice(LEAST_IN_LINE - 1, -LEAST_IN_LINE)
    near, moments = shares.cumsum(axis=0)[cuts], (shares * ranked).cumsum(axis=0)[cuts]
    apart_in = -moments / (near * (1 - near))
    explained = -moments * apart_in * (apart_in > LEAST_APART_IN) / ((shares * ranked**2).sum(axis=0) + 1e-9)
    last, way = np.unravel_index(explained.argmax(), explained.shape)
    signs = np.where(depths[:, way] > ranked[cuts][last, way], 1, -1)
    return np.asarray(np.interp(explained.max(), *DEPLOYED) * np.outer(signs, signs))


def _best_cut(affinities: Floats, known: Mapping[int, int]) -> Floats:
    """Signs that maximise the modularity: by single flips, from the leading eigenvector and from some units' likes."""
    count = len(affinities)
    likes = (affinities + np.eye(count))[:: count // 30 + 1]
    starts = np.where(np.vstack([np.linalg.eigh(affinities)[1][:, -1], likes]) > 0, 1.0, -1.0)
    if known:
        starts = np.vstack([starts, -starts])
        starts[:, list(known)] = list(known.values())
    for signs in starts:
        pulls = affinities @ signs
        for _ in range(2 * count):
            gains = -signs * pulls
            gains[list(known)] = 0
            if gains[flipped := gains.argmax()] <= 1e-9:
                break
            signs[flipped] *= -1
            pulls += 2 * signs[flipped] * affinities[flipped]
    return np.asarray(max(starts, key=lambda signs: signs @ affinities @ signs))
