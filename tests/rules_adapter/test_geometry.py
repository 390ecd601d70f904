"""The kernel against brute force, which here is Shapely on finely drawn outlines."""

import math
import random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tapeless.rules_adapter import geometry as g
from tapeless.rules_adapter.geometry.areas import seen_area, share_inside, to_shapely, wholly_inside
from tapeless.rules_adapter.geometry.index import Index, Sieve

DICE = st.integers(0, 2**32).map(random.Random)
ROUGH_IN = 0.002


def convex(dice, spread=4):
    frame = g.Frame((dice.uniform(-spread, spread), dice.uniform(-spread, spread)), dice.uniform(0, 360))
    width, depth = dice.uniform(0.3, 2.5), dice.uniform(0.3, 2.5)
    capsule = g.Region([frame.origin, frame.point(depth, 0)], width / 4)
    round_, square = g.disc(frame.origin, width / 2), g.rectangle(frame, width, depth)
    return dice.choice([round_, round_, square, square, g.oval(frame, width, depth), capsule])


def star(dice, spread=4):
    frame, corners = g.Frame((dice.uniform(-spread, spread), dice.uniform(-spread, spread)), 0), dice.randint(4, 9)
    rays = [(g.heading(360 * n / corners), dice.uniform(0.3, 2.5)) for n in range(corners)]
    return g.Region([frame.point(x * length, y * length) for (x, y), length in rays][:: dice.choice((1, -1))])


def region(dice, spread=4):
    return (star if dice.random() < 0.3 else convex)(dice, spread)


def drawn(*regions):
    return to_shapely(regions, 0.0002)


def square(left, near, right, far):
    return g.Region([(left, near), (right, near), (right, far), (left, far)])


def rim(shape, count):
    return shapely.get_coordinates(shape.exterior.interpolate(np.arange(count) / count, normalized=True))


@settings(max_examples=300)
@given(DICE)
def test_gaps_overlaps_and_covering(dice):
    a, b = region(dice, 2), region(dice, 2)
    first, second, found = drawn(a), drawn(b), g.gap(a, b)
    assert found.length_in == pytest.approx(first.distance(second), abs=ROUGH_IN)
    assert math.dist(*found.line) == pytest.approx(found.length_in, abs=1e-6)
    assert first.distance(shapely.Point(found.line[0])) < ROUGH_IN
    assert second.distance(shapely.Point(found.line[1])) < ROUGH_IN
    if first.intersection(second).area > 1e-4 or found.length_in > 0:
        assert g.overlaps(a, b) == (found.length_in == 0)
    outer = g.Region([(3 * x, 3 * y) for x, y in star(dice, 0.2).points])
    if drawn(outer).buffer(-ROUGH_IN).covers(first) or not drawn(outer).buffer(ROUGH_IN).covers(first):
        assert g.covers(outer, a) == drawn(outer).covers(first)


def test_an_oval_is_within_a_thousandth_of_the_true_ellipse():
    biggest = g.oval(g.Frame((0, 0), 0), 109 / 25.4, 170 / 25.4)
    for angle in np.linspace(0, math.tau, 500):
        assert g.gap_in(biggest, g.disc((85 / 25.4 * math.cos(angle), 54.5 / 25.4 * math.sin(angle)))) <= 0.001


def test_touching_is_not_overlapping_and_grazing_is_not_crossing():
    block = square(0, 0, 1, 1)
    assert not g.overlaps(block, square(1, 0, 2, 1))
    assert not g.overlaps(block, g.disc((1.5, 0.5), 0.5))
    assert g.overlaps(block, square(0, 0, 1, 1))
    assert g.covers(block, g.disc((0.5, 0.5), 0.5))
    assert not any(g.crosses(block, *line) for line in [((-1, 0), (2, 0)), ((-1, 1), (2, 1)), ((0, 2), (2, 0))])
    assert not g.crosses(block, (-1, 0.5), (0, 0.5))
    assert not g.crosses(g.disc((0, 1), 1), (-1, 0), (1, 0))
    assert g.length_inside_in([block], (-1, -1), (2, 2)) == pytest.approx(math.sqrt(2))
    assert g.crosses(g.Region([(0, -1), (0, 1)]), (-1, 0), (1, 0))


@given(DICE)
def test_length_inside(dice):
    regions, start, end = [region(dice, 2) for _ in range(3)], region(dice).centre, region(dice).centre
    expected = drawn(*regions).intersection(shapely.LineString([start, end])).length
    assert g.length_inside_in(regions, start, end) == pytest.approx(expected, abs=0.02)


@given(DICE)
def test_nearest_pairs_and_hull(dice):
    firsts, seconds = [convex(dice) for _ in range(4)], [convex(dice).shifted(9, 0) for _ in range(4)]
    assert g.nearest(firsts, seconds).length_in == pytest.approx(drawn(*firsts).distance(drawn(*seconds)), abs=ROUGH_IN)
    assert set(g.pairs_within(7, firsts, seconds)) == {(a, b) for a in firsts for b in seconds if g.gap_in(a, b) <= 7}
    assert drawn(g.hull(firsts)).hausdorff_distance(drawn(*firsts).convex_hull) < ROUGH_IN
    longest = max(link.length_in for link in g.spanning_links(firsts))
    assert len(g.linked_groups(firsts, g.pairs_within(longest, firsts))) == 1
    assert longest < 0.01 or len(g.linked_groups(firsts, g.pairs_within(longest - 0.01, firsts))) > 1


@settings(max_examples=300)
@given(DICE)
def test_sight_gives_a_clear_line_whenever_sampling_finds_one(dice):
    apart = dice.choice((2, 4, 6))
    viewer, target = convex(dice, 1).shifted(-apart, 0), convex(dice, 1).shifted(apart, 0)
    obstacles = [region(dice, 3) for _ in range(dice.randint(1, 7))]
    if g.gap_in(viewer, target) < 0.01:
        return
    if found := g.sight(viewer, target, obstacles):
        assert not shapely.LineString(found.line).intersects(drawn(*obstacles).buffer(-1e-5))
        assert viewer.holds(found.line[0])
        assert target.holds(found.line[1])
    else:
        lines = shapely.linestrings([(p, q) for p in rim(drawn(viewer), 30) for q in rim(drawn(target), 30)])
        walls = drawn(*found.blockers).buffer(ROUGH_IN)
        shapely.prepare(walls)
        assert shapely.intersects(walls, lines).all()


@given(DICE)
def test_sight_finds_a_slit_a_thousandth_wide(dice):
    """Obstacles crowd a chosen line from both sides, each a hair away from it."""
    viewer, target = convex(dice, 1).shifted(-9, 0), convex(dice, 1).shifted(9, 0)
    start, end = (g.along(end.centre, dice.choice(end.outline()), 0.9) for end in (viewer, target))
    frame = g.Frame(start, g.bearing_deg(start, end))
    left = g.heading(frame.facing_deg + 90)
    level = g.disc(start).extent(left)[0]
    obstacles = []
    for number in range(8):
        obstacle = region(dice)
        least, most = obstacle.extent(left)
        by_in = level + 0.0005 - least if number % 2 else level - 0.0005 - most
        obstacles.append(obstacle.shifted(left[0] * by_in, left[1] * by_in))
    assert g.sight(viewer, target, obstacles)


def test_nothing_is_seen_along_a_seam():
    viewer, target = g.disc((0, -5), 0.5), g.disc((0, 5), 0.5)
    assert not g.sight(viewer, target, [square(-3, 0, 0, 1), square(0, 0, 3, 1)])
    assert not g.sight(viewer, target, [g.disc((-1, 0), 1), g.disc((1, 0), 1)])
    assert g.sight(g.disc((0, -5)), g.Region([(-1, 5), (1, 5)]), [g.disc((0, 0), 0.45)])
    assert not g.sight(g.disc((0, -5)), g.Region([(-1, 5), (1, 5)]), [g.disc((0, 0), 0.55)])


@given(DICE)
def test_sightings_skip_nothing(dice):
    viewers, targets = ([convex(dice, 2).shifted(x, 0) for _ in range(4)] for x in (-9, 9))
    walls = [region(dice, 3) for _ in range(6)]
    seen = g.sightings(viewers, targets, lambda viewer, target: g.sight(viewer, target, walls), walls)
    assert set(seen) == {target for target in targets if any(g.sight(viewer, target, walls) for viewer in viewers)}


@given(DICE)
def test_sightings_from_points_skip_nothing_though_all_the_models_block(dice):
    viewers, targets = ([convex(dice, 3).shifted(x, 0) for _ in range(5)] for x in (-7, 7))
    walls = [*viewers, *targets, *(region(dice, 3) for _ in range(3))]

    def sees(viewer, target):
        return g.sight(g.disc(viewer.centre), target, [wall for wall in walls if wall is not viewer])

    seen = g.sightings(viewers, targets, sees, walls, {targets[0]: viewers[0]}, lambda viewer: g.disc(viewer.centre))
    assert set(seen) == {target for target in targets if any(sees(viewer, target) for viewer in viewers)}


@given(DICE)
def test_a_sieve_finds_the_same_circles_whatever_it_was_asked_before(dice):
    circles = {str(n): ((dice.uniform(0, 30), dice.uniform(0, 30)), dice.uniform(0, 1)) for n in range(100)}
    sieve = Sieve(Index(circles))
    for _ in range(8):
        start, end = ((x + dice.gauss(0, 0.2), 15 + dice.gauss(0, 0.2)) for x in (5, 25))
        within_in = dice.uniform(2, 2.5)
        near = [name for name in circles if g.gap_in(g.disc(*circles[name]), g.Region([start, end])) <= within_in]
        assert sorted(sieve.near(start, end, within_in)) == sorted(near)


@given(DICE)
def test_shadows(dice):
    eye, side, obstacles = (0, -6), ((-4, 3), (4, dice.uniform(2, 4))), [region(dice, 3) for _ in range(2)]
    lines = shapely.linestrings([(eye, g.along(*side, (n + 0.5) / 500)) for n in range(500)])
    hidden_in = sum(end - start for start, end in g.shadows(eye, side, obstacles))
    assert hidden_in / math.dist(*side) == pytest.approx(shapely.intersects(drawn(*obstacles), lines).mean(), abs=0.01)


@given(DICE)
def test_screens_and_flanks(dice):
    eye, obstacle, target = (0, -8), region(dice, 3), convex(dice, 2)
    if len(target.points) != 2:
        lines = drawn(target, g.disc(eye, 0.0001)).convex_hull
        if lines.distance(drawn(obstacle)) > ROUGH_IN or lines.intersection(drawn(obstacle)).area > 1e-4:
            assert g.screens(obstacle, eye, target) == lines.intersects(drawn(obstacle))


def test_a_route_round_a_pillar_is_two_tangents_and_an_arc():
    route = g.shortest_route((-5, 0), 0.5, [g.disc((5, 0), 0.5)], [g.disc((0, 0), 1.5)])
    assert g.path_length_in(route) == pytest.approx(2 * math.sqrt(21) + 4 * math.asin(0.4) - 1, abs=0.005)
    assert g.shortest_route((-5, 0), 0.5, [g.disc((5, 0), 0.5)], [g.disc((0, 0), 1.5)], most_in=9.5) is None


@pytest.mark.parametrize(("door_in", "fits"), [(1.01, True), (1.0, True), (0.99, False)])
def test_a_route_takes_a_door_only_if_the_base_fits(door_in, fits):
    walls = [square(-1, door_in / 2, 1, 9), square(-1, -9, 1, -door_in / 2)]
    assert (g.path_length_in(g.shortest_route((-5, 2), 0.5, [g.disc((5, -2))], walls)) < 12) == fits


@settings(max_examples=25)
@given(DICE)
def test_a_route_is_clear_and_arrives(dice):
    obstacles, goal = [region(dice, 3) for _ in range(4)], convex(dice, 1).shifted(8, 0)
    route = g.shortest_route((-8, 0), 0.4, [goal], obstacles)
    assert shapely.LineString(route).distance(drawn(*obstacles)) > 0.4 - ROUGH_IN
    assert g.gap_in(g.disc(route[-1], 0.4), goal) < ROUGH_IN


def test_sweeping_clipping_and_shares():
    [capsule] = g.swept(g.disc((0, 0), 0.5), [(0, 0), (4, 0)])
    assert g.gap_in(capsule, g.disc((2, 3))) == pytest.approx(2.5)
    assert abs(g.clipped(square(0, 0, 2, 2), (0, 0), (1, 1)).signed_area) == pytest.approx(2)
    assert g.clipped(square(0, 0, 2, 2), (0, 3), (1, 3)) is None
    assert share_inside([g.disc((0, 0), 1)], [square(0, 0, 5, 5)]) == pytest.approx(0.25)
    assert wholly_inside(capsule, [square(-1, -1, 2, 1), square(2, -1, 5, 1)])
    assert not wholly_inside(capsule, [square(-1, -1, 2, 1), square(2.1, -1, 5, 1)])


@settings(max_examples=10)
@given(DICE)
def test_the_area_seen_agrees_with_sight(dice):
    viewer, obstacles = g.disc((-7, 0), 0.5), [region(dice, 3) for _ in range(3)]
    seen = shapely.MultiPolygon([(p.outline, p.holes) for p in seen_area(viewer, obstacles, [square(-9, -9, 9, 9)])])
    points = [(dice.uniform(-9, 9), dice.uniform(-9, 9)) for _ in range(50)]
    differing = [p for p in points if seen.covers(shapely.Point(p)) != bool(g.sight(viewer, g.disc(p), obstacles))]
    assert len(differing) <= 2
