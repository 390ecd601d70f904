"""Splitting and joining pieces, and fitting a saved layout to another game's scan."""

import math
import random

import pytest
import shapely
from shapely import affinity

from support.tables import box, model, table
from tapeless.core.board import Board
from tapeless.core.refusal import Refusal
from tapeless.core.table import TERRAIN_FACTS
from tapeless.play.corrections import corrected, read_correction
from tapeless.play.terrain.layouts import TerrainLayout
from tapeless.rules_adapter import ask
from tapeless.vision.terrain.outlines import shape_of

KINDS = ("building", "windowed_ruin", "open_wood", "low_cover")
PROPOSED = {"kind": "ruin", "height_in": 2, "height_error_in": 1, "error_in": 1, "guessed": TERRAIN_FACTS}


def piece(name, shape, **fields):
    return {"id": name, "outline_in": shape.exterior.coords[:-1], **fields}


def board(*pieces, **fields):
    return Board(table=table(*pieces, **fields))


def after(before, do, **fields):
    return corrected(before, [read_correction({"do": do, **fields})]).board


def star(rng, x_in, y_in):
    """A jagged outline, which is seldom convex."""
    count = rng.randint(4, 12)
    spokes = ((math.tau * (n + rng.uniform(0, 0.6)) / count, rng.uniform(1.5, 3.5)) for n in range(count))
    return shapely.Polygon([(x_in + far * math.cos(turn), y_in + far * math.sin(turn)) for turn, far in spokes])


def scattered(rng, count=10):
    cells = rng.sample([(x, y) for x in range(7, 70, 11) for y in range(7, 44, 11)], count)
    return [star(rng, x + rng.uniform(-2, 2), y + rng.uniform(-2, 2)) for x, y in cells]


def saved(shapes, *more, **fields):
    pieces = (piece(f"t{n}", each, kind=KINDS[n % 4], height_in=n + 1) for n, each in enumerate(shapes))
    return TerrainLayout.of(board(*pieces, *more, **fields), "Farm")


def scan_of(shapes, **fields):
    return board(*(piece(f"s{n}", each, **PROPOSED) for n, each in enumerate(shapes)), **fields)


@pytest.mark.parametrize("seed", range(40))
def test_a_split_shares_out_a_piece_and_a_join_gives_it_back(seed):
    rng = random.Random(seed)
    whole, tap = star(rng, 20, 20), shapely.Point(20 + rng.uniform(-1, 1), 20 + rng.uniform(-1, 1))
    split = after(board(piece("p", whole, **PROPOSED)), "split_terrain", id="p", at_in=tap.coords[0])
    larger, smaller = (shapely.Polygon(each.outline_in) for each in split.table.terrain)
    assert (larger.is_valid, smaller.is_valid, larger.area >= smaller.area - 0.05) == (True, True, True)
    assert ((larger | smaller) ^ whole).area + (larger & smaller).area < 0.01 * whole.area
    assert (larger & smaller).distance(tap) < whole.distance(tap) + 0.05
    assert {(each.kind, each.guessed) for each in split.table.terrain} == {("ruin", ("kind", "height"))}
    [joined] = after(split, "join_terrain", ids=["t1", "p"]).table.terrain
    assert (whole - shape_of(joined)).area < 0.01 * whole.area
    assert (shape_of(joined) - whole.convex_hull.buffer(0.05)).is_empty


def test_a_split_crosses_the_wall_that_is_tapped():
    walls = shapely.Polygon([(10, 10), (20, 10), (20, 11), (11, 11), (11, 18), (10, 18)])
    _, end = after(board(piece("p", walls)), "split_terrain", id="p", at_in=(17, 11.3)).table.terrain
    assert shape_of(end).bounds == pytest.approx((17, 10, 20, 11), abs=0.3)


def test_a_speck_is_not_split():
    with pytest.raises(Refusal, match="too small"):
        after(board(box("p", 1, 1, 1.3, 1.3)), "split_terrain", id="p", at_in=(1.1, 1.1))


@pytest.mark.parametrize("seed", range(40))
def test_a_join_covers_both_and_keeps_what_a_player_set_on_either(seed):
    rng = random.Random(seed)
    one, other = star(rng, 20, 20), affinity.scale(star(rng, 20 + rng.uniform(0, 6), 23), 0.4, 0.4)
    before = board(piece("p", one, **PROPOSED), piece("q", other, kind="forest", height_in=4, traits={"cover": True}))
    joined = after(before, "join_terrain", ids=["p", "q"])
    [whole] = joined.table.terrain
    shape = shapely.Polygon(whole.outline_in)
    assert (shape.is_valid, shape.buffer(0.02).contains(one | other)) == (True, True)
    assert (one | other).convex_hull.buffer(0.05).contains(shape)
    assert (whole.id, whole.kind, whole.height_in, whole.guessed, whole.traits) == (
        "p",
        "forest",
        4,
        (),
        {"cover": True},
    )
    assert joined.not_terrain == ()


@pytest.mark.parametrize("seed", range(12))
def test_a_layout_is_fitted_from_any_side_to_a_rough_scan_that_misses_some_pieces_and_invents_one(seed):
    rng = random.Random(seed)
    shapes, turn_deg = scattered(rng, 11), rng.uniform(0, 360)
    true = [affinity.translate(affinity.rotate(each, turn_deg, (36, 24)), 14, 26) for each in shapes]
    seen = [affinity.translate(each.buffer(0.3, 1), rng.gauss(0, 0.3), rng.gauss(0, 0.3)) for each in true[2:]]
    layout = saved(shapes[:-1])
    fitted = after(scan_of(seen, mat=(100, 100)), "fit_layout", layout=layout)
    told = sorted((each for each in fitted.table.terrain if not each.guessed), key=lambda each: each.height_in)
    assert [(each.kind, each.height_in) for each in told] == [(each.kind, each.height_in) for each in layout.terrain]
    assert max(shape_of(each).hausdorff_distance(shape) for each, shape in zip(told, true, strict=False)) < 0.7
    assert [each.id for each in fitted.table.terrain if each.guessed] == ["s8"]
    assert after(fitted, "fit_layout", layout=layout).table == fitted.table


@pytest.mark.parametrize("seed", range(12))
def test_the_layout_of_another_table_is_refused(seed):
    rng = random.Random(seed)
    with pytest.raises(Refusal, match="'Farm' does not fit"):
        after(scan_of(scattered(rng)), "fit_layout", layout=saved(scattered(rng)))


def test_a_symmetrical_layout_is_refused_only_if_its_halves_differ():
    half = scattered(random.Random(1), 3)
    shapes = [*half, *(affinity.rotate(each, 180, (36, 24)) for each in half)]
    layout = saved(shapes)
    with pytest.raises(Refusal, match="in two ways"):
        after(scan_of(shapes), "fit_layout", layout=layout)
    alike = layout.but(terrain=tuple(each.but(kind="building", height_in=3) for each in layout.terrain))
    assert {each.kind for each in after(scan_of(shapes), "fit_layout", layout=alike).table.terrain} == {"building"}


def test_a_layout_brings_its_zones_in_the_new_game_s_kinds_and_changes_nothing_that_a_player_has_set():
    shapes = scattered(random.Random(2), 4)
    layout = saved(shapes, box("z", 0, 0, 72, 9, "deployment_zone"), game="wh40k")
    before = after(scan_of(shapes, game="t9a"), "put_terrain", id="s2", kind="hill")
    fitted = after(before, "fit_layout", layout=layout)
    assert [each.kind for each in fitted.table.terrain] == ["impassable", "ruins", "hill", "wall"]
    assert [shape_of(each).bounds for each in fitted.zones] == [pytest.approx((0, 0, 72, 9), abs=0.02)]


def test_too_few_pieces_are_neither_saved_nor_fitted_to():
    shapes = scattered(random.Random(3), 3)
    with pytest.raises(Refusal, match="at least 3 pieces"):
        saved(shapes[:2], box("o", 1, 1, 2, 2, "objective"))
    with pytest.raises(Refusal, match="needs 3 of its pieces"):
        after(scan_of(shapes[:2]), "fit_layout", layout=saved(shapes))


SIGHT = {"ask": "sight", "from": "a1", "to": "b1"}
HUT = piece("hut", shapely.box(18, 8, 22, 12), **PROPOSED | {"kind": "building", "height_in": 5})
PLACINGS = [
    {"do": "add_model", "x_in": 20, "y_in": 10, "base": {"shape": "round", "diameter_mm": 25}},
    {"do": "place", "model": "m1", "x_in": 20, "y_in": 10},
]


def placed(placing, hut=HUT):
    waiting = [model("m1", 5, 30)] * ("model" in placing)
    return after(board(hut, model("a1", 10, 10), model("b1", 30, 10), *waiting), **placing)


@pytest.mark.parametrize("placing", PLACINGS)
def test_a_model_that_is_put_in_an_unchecked_piece_is_not_lifted_unasked(placing):
    there = placed(placing)
    assert [(m.z_in, m.doubts, m.other_place_in) for m in there.table.models[2:]] == [(0, ("raised",), (20, 10, 5))]
    measured = after(there, "put_terrain", id="hut", kind="building", height_in=3)
    [level] = ask(measured.table, {"ask": "range", "from": "a1", "to": "m1", "range_in": 9.1}).guesses
    top = after(measured, **level.choices[1].correction).table.models[2]
    assert (level.about, top.x_in, top.y_in, top.z_in, top.doubts) == ("level", 20, 10, 3, ())
    bare = after(there, "remove_terrain", id="hut").table.models[2]
    assert (bare.z_in, bare.doubts, bare.other_place_in) == (0, (), None)


@pytest.mark.parametrize("placing", PLACINGS)
def test_a_model_that_is_put_in_a_checked_piece_stands_on_it(placing):
    there = placed(placing, HUT | {"guessed": ["height"]}).table.models[2]
    assert (there.z_in, there.doubts) == (5, ())


@pytest.mark.parametrize(("tower_y_in", "verdict"), [(2, "too_close"), (-3, "yes")])
def test_dead_ground_outlasts_a_false_piece_if_another_may_hide_it(tower_y_in, verdict):
    ground = shapely.box(17, 6.5, 23, 14).exterior.coords[:-1]
    sliver = piece("sliver", shapely.box(19, 14, 21, 15), **PROPOSED, hides_in=[ground])
    tower = piece("tower", shapely.box(18, tower_y_in, 22, tower_y_in + 4), kind="building", height_in=8)
    before = board(sliver, tower, model("a1", 10, 10), model("b1", 30, 10))
    assert ask(after(before, "remove_terrain", id="sliver").table, SIGHT).verdict == verdict


@pytest.mark.parametrize("turn_deg", [0, 30, 90, 160])
def test_a_piece_that_is_a_tank_becomes_a_model_that_still_blocks_sight(turn_deg):
    hull = affinity.rotate(shapely.box(17.5, 8.5, 22.5, 11.5), turn_deg)
    proposed = piece("t1", hull, **PROPOSED | {"height_in": 5, "error_in": 0.6})
    before = board(proposed, model("a1", 10, 10), model("b1", 30, 10))
    [choice] = [choice for choice in ask(before.table, SIGHT).guesses[0].choices if choice.name == "model"]
    there = after(before, **choice.correction).table
    tank = there.models[2]
    assert (tank.x_in, tank.y_in, tank.error_in, tank.base.width_mm, tank.base.depth_mm) == (20, 10, 0.6, 76, 127)
    assert (tank.facing_deg, tank.facing_guessed) == (turn_deg, True)
    assert (there.terrain, ask(there, SIGHT).verdict) == ((), "no")


def test_a_piece_that_is_a_known_model_adds_no_other():
    there = after(
        board(piece("t1", shapely.box(18, 8, 22, 12), **PROPOSED), model("a1", 20, 10, 90)), "make_model", id="t1"
    )
    assert (there.table.terrain, len(there.table.models)) == ((), 1)


@pytest.mark.parametrize(
    ("outline", "given", "height_in"),
    [
        (shapely.box(14, 4, 26, 16), {}, None),
        (shapely.box(14, 4, 26, 16), {"height_in": 1}, 1),
        (shapely.box(18.5, 8, 22, 11), {}, 2),
        (shapely.box(19, 9, 19.3, 11), {}, 2),
    ],
)
def test_a_guessed_height_is_dropped_when_the_piece_is_redrawn_over_other_ground(outline, given, height_in):
    before = board(piece("t1", shapely.box(19, 9, 21, 11), **PROPOSED))
    [redrawn] = after(before, "put_terrain", **piece("t1", outline), **given).table.terrain
    assert (redrawn.height_in, "height" in redrawn.guessed) == (height_in, not given)
