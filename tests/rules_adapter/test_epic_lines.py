"""Epic's searches among lines and templates, against brute force."""

import math

import numpy as np
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tapeless.rules_adapter.games.epic.barrage import best_template
from tapeless.rules_adapter.games.epic.crossfire import CROSSFIRE_IN, line_through
from tapeless.rules_adapter.games.epic.seeing import DEPTH_IN, Obstacles
from tapeless.rules_adapter.geometry import Frame, Region, disc, gap_in, rectangle
from tapeless.rules_adapter.geometry.areas import to_shapely
from tapeless.rules_adapter.geometry.regions import CURVE_IN

DICE = st.integers(0, 10**6).map(np.random.default_rng)
FEW = settings(max_examples=40, deadline=None)


def base_at(dice, x, y):
    if dice.random() < 0.5:
        return disc((x, y), dice.uniform(0.3, 1.2))
    return rectangle(Frame((x, y), dice.uniform(0, 360)), dice.uniform(0.4, 1.6), dice.uniform(0.4, 1.6))


def blob_at(dice, x, y, least, most):
    turn = dice.uniform(0, math.tau)
    spokes = [(turn + math.tau * n / 7, dice.uniform(least, most)) for n in range(7)]
    return Region([(x + far * math.cos(way), y + far * math.sin(way)) for way, far in spokes])


def rim(region, count=40):
    ring = to_shapely([region]).exterior
    spaced = shapely.get_coordinates(ring.interpolate(np.arange(count) / count, normalized=True))
    return spaced if region.radius_in else np.vstack([spaced, region.points])


def lines_between(firsts, seconds):
    return shapely.linestrings([(first, second) for first in firsts for second in seconds])


def least_depth_in(lines, obstacles):
    clear = lines[~shapely.intersects(lines, to_shapely(obstacles.walls))]
    depths = [shapely.length(shapely.intersection(clear, to_shapely([wood]))) for wood in obstacles.thickets]
    return np.max([np.zeros(len(clear)), *depths], axis=0).min(initial=math.inf)


def in_a_wood(dice):
    """A viewer, a target about 10 cm into a wood, and a wall that may be in the way."""
    wood = blob_at(dice, 0, 0, 4, 8)
    edge_in = min(step / 20 for step in range(200) if not wood.holds((step / 20, 0)))
    target = base_at(dice, edge_in - DEPTH_IN - dice.uniform(0.3, 1.2), 0)
    wall = blob_at(dice, 9.5, dice.uniform(-2, 2), 0.2, 0.8)
    return base_at(dice, 13, dice.uniform(-1, 1)), target, Obstacles([wall], [wood])


@FEW
@given(DICE)
def test_a_line_with_10_cm_in_a_wood_is_found_whenever_there_is_one(dice):
    viewer, target, obstacles = in_a_wood(dice)
    if line := obstacles.clear_line(viewer, target).line:
        assert least_depth_in(shapely.linestrings([line]), obstacles._replace(walls=[])) <= DEPTH_IN + 1e-5
        assert gap_in(Region(line), obstacles.walls[0]) > 0
        assert max(gap_in(disc(line[0]), viewer), gap_in(disc(line[1]), target)) < 1e-5
    else:
        assert least_depth_in(lines_between(rim(viewer, 24), rim(target)), obstacles) > DEPTH_IN - 0.001


@FEW
@given(DICE)
def test_a_hidden_part_of_a_base_is_found_whenever_there_is_one(dice):
    viewer, target = base_at(dice, 0, 0), base_at(dice, 8, 0)
    walls = [blob_at(dice, dice.uniform(3, 7), dice.uniform(-1.5, 1.5), 0.05, 0.5) for _ in range(2)]
    obstacles = Obstacles([*walls, disc((dice.uniform(3, 7), dice.uniform(-2, 2)), 0.3)])
    if hidden := obstacles.hidden_part(viewer, target):
        assert target.holds(hidden.point)
        lines = lines_between(rim(viewer), [hidden.point])
        assert shapely.dwithin(lines, to_shapely(obstacles.walls), CURVE_IN).all()  # its discs are that much short
    else:
        assert all(obstacles.clear_line(viewer, disc(tuple(point))) for point in rim(target.grown(-0.002)))


@FEW
@given(DICE)
def test_a_crossfire_line_is_found_whenever_there_is_one(dice):
    a, b = base_at(dice, 0, 0), base_at(dice, 20, 0)
    b = b.shifted(CROSSFIRE_IN - gap_in(a, b) - dice.uniform(0, 0.4), 0)
    mark = base_at(dice, dice.uniform(1, 17), dice.uniform(0.8, 1.8))
    if line := line_through(a, mark, b):
        assert math.dist(*line) <= CROSSFIRE_IN + 1e-5
        assert max(gap_in(disc(line[0]), a), gap_in(Region(line), mark), gap_in(disc(line[1]), b)) < 1e-5
    else:
        lines = lines_between(rim(a), rim(b))
        touching = lines[shapely.intersects(lines, to_shapely([mark]))]
        assert shapely.length(touching).min(initial=math.inf) > CROSSFIRE_IN - 0.001


@FEW
@given(DICE)
def test_no_template_touches_more_than_the_best(dice):
    bases = [base_at(dice, *dice.uniform(0, 9, 2)) for _ in range(8)]
    most, centre = best_template(bases, 1.5)
    assert sum(gap_in(base, disc(centre)) <= 1.5011 for base in bases) == most
    centres = shapely.points(np.mgrid[0:9:0.2, 0:9:0.2].reshape(2, -1).T)
    assert sum(shapely.dwithin(to_shapely([base], 0.01), centres, 1.5) for base in bases).max() <= most
