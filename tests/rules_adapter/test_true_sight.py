"""True sight against brute force: many straight lines in space, each tested on its own."""

import random

import numpy as np
import pytest

from tapeless.rules_adapter.games.profiles.solids import Solid, look
from tapeless.rules_adapter.geometry import Frame, disc, gap_in, rectangle


def block(dice, x_in, y_in, longest_in, raised):
    """A solid, with what brute force needs to know of it: its frame, and its half sizes."""
    frame, bottom_in = Frame((x_in, y_in), dice.uniform(0, 360)), dice.uniform(0, 2) * raised
    width_in, depth_in = dice.uniform(0.5, longest_in), dice.uniform(0.3, 1.5)
    solid = Solid(f"{x_in}", rectangle(frame, width_in, depth_in), bottom_in, bottom_in + dice.uniform(0.5, 3))
    return solid, frame, np.array([depth_in, width_in]) / 2


def hits(starts, ends, solid, frame, halves):
    """Which lines go through the box, by the slab method."""
    local = [np.column_stack([*frame.local((each[:, 0], each[:, 1])), each[:, 2]]) for each in (starts, ends)]
    bounds = np.array([[*-halves, solid.bottom_in], [*halves, solid.top_in]])
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (bounds[:, None] - local[0]) / (local[1] - local[0])
    return np.maximum(shares.min(axis=0).max(axis=1), 0) < np.minimum(shares.max(axis=0).min(axis=1), 1) - 1e-9


def points_on(solid, dice, count):
    outline = np.array(solid.ground.outline())
    corners, shares = dice.integers(len(outline), size=count), dice.choice([0, 0.3, 0.6], (count, 1))
    flat = outline[corners] * (1 - shares) + outline[corners - 1] * shares
    heights = np.interp(dice.uniform(-0.3, 1.3, count), (0, 1), (solid.bottom_in + 1e-6, solid.top_in))
    return np.column_stack([flat, heights])


THREADING_SLIVERS = (831, 1665, 2468, 5500, 5922, 8119, 20078946)


@pytest.mark.parametrize("seed", [*range(200), *THREADING_SLIVERS])
def test_true_sight_gives_a_clear_line_whenever_sampling_finds_one(seed):
    dice = random.Random(seed)
    viewer = Solid("a", disc((-6, 0), dice.uniform(0.4, 1)), z_in := dice.choice((0, 0, 2)), z_in + dice.uniform(1, 2))
    target = block(dice, 6, 0, 2, False)[0]
    blocks = [block(dice, dice.uniform(-4, 4), dice.uniform(-1.5, 1.5), 5, dice.random() < 0.3) for _ in range(5)]
    blocks = [each for each in blocks if min(gap_in(each[0].ground, end.ground) for end in (viewer, target)) > 0]
    if found := look(viewer, target, [solid for solid, _, _ in blocks]):
        start, end = (np.array([[*point, z_in]]) for point, z_in in zip(found.line, found.heights_in, strict=True))
        assert not any(hits(start, end, *each).any() for each in blocks)
        for solid, point, z_in in zip((viewer, target), found.line, found.heights_in, strict=True):
            assert solid.ground.holds(point)
            assert solid.bottom_in - 1e-6 <= z_in <= solid.top_in + 1e-6
    else:
        starts, ends = (
            points_on(solid, np.random.default_rng(seed + n), 4000) for n, solid in enumerate((viewer, target))
        )
        assert np.any([hits(starts, ends, *each) for each in blocks], axis=0).all()
