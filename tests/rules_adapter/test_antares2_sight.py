"""Antares 2: sight, cover, range and templates, where the worked cases leave off."""

import math
from itertools import pairwise

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from support.antares2 import HAIR, TANK, asked, model, piece, table
from support.tables import with_errors
from tapeless.core.refusal import Refusal
from tapeless.core.table import Table
from tapeless.rules_adapter.answers import MissingFact

A1, B1 = model("a1", 10, 10), model("b1", 10, 30)
VEHICLE, TEAM = {"type": "vehicle"}, {"type": "weapon_team"}
HOUSE = piece("building", 6, 28, 14, 34, openings_in=[[[9, 28], [11, 28]], [[9, 34], [11, 34]]])


def look(*pieces, ask=None, **units):
    return asked(table(*pieces, **units), "sight", "a1", "b1", **(ask or {}))


def volley(*pieces, ask=None, **units):
    return asked(table(*pieces, **units), "sight", "A", "B", **(ask or {}))


@pytest.mark.parametrize(("x_in", "blocked_by"), [(10.5 - HAIR, ["model"]), (10.5, []), (10.5 + HAIR, [])])
def test_grazing_a_base_does_not_block(x_in, blocked_by):
    assert look(A1, B1, model("c1", x_in, 20)).blocked_by == blocked_by


@pytest.mark.parametrize(("x_in", "blocked_by"), [(11.5 - HAIR, ["formation"]), (11.5, ["formation"]), (11.501, [])])
def test_a_formation_blocks_within_an_inch(x_in, blocked_by):
    assert look(A1, B1, model("c1", x_in, 20), model("c2", 2, 20)).blocked_by == blocked_by


@pytest.mark.parametrize(
    ("others", "blocked_by"),
    [
        ([model("c1", 11, 20), model("c2", 12.5, 20)], []),
        ([model("a2", 9, 12), model("a3", 11, 12), model("b2", 9, 28), model("b3", 11, 28)], []),
        ([model("c1", 11, 20), model("c2", 9, 20, role="equipment")], []),
        ([model("c1", 11, 20), model("c2", 9, 20, size="small")], []),
        ([model("c1", 11, 31), model("c2", 9, 31)], []),
        ([model("c1", 10, 20, role="symbiote", host="b1")], []),
        ([model("c1", 10, 20, role="weapon")], ["model"]),
        ([model("c1", 12, 20, body={"width_in": 5, "depth_in": 1})], ["model"]),
        ([model("c1", 12, 20, facing_deg=0, body={"width_in": 5, "depth_in": 1})], []),
        ([model("c1", 10.2, 20), model("c2", 9, 20), piece("rock", 8, 24, 12, 25)], ["formation", "model", "terrain"]),
    ],
)
def test_what_blocks(others, blocked_by):
    assert look(A1, B1, *others).blocked_by == blocked_by


@pytest.mark.parametrize("name", ["c1", "C"])
def test_the_ignored_block_nothing(name):
    assert look(A1, B1, model("c1", 10, 20), ask={"ignore": [name]}).verdict == "yes"


def test_a_unit_sees_over_models_smaller_than_its_biggest():
    assert look(A1, model("a2", 12, 10, size="large"), B1, model("c1", 10, 20)).verdict == "yes"
    assert look(A1, model("a2", 12, 10, size="large"), B1, model("c1", 10, 20), C=VEHICLE).verdict == "no"
    assert look(A1, model("a2", 12, 10, size="large", role="symbiote"), B1, model("c1", 10, 20)).verdict == "no"


@pytest.mark.parametrize(("depth_in", "verdict"), [(4 - HAIR, "yes"), (4, "yes"), (4 + HAIR, "no")])
def test_four_inches_of_dense_terrain(depth_in, verdict):
    assert look(A1, B1, piece("scrub", 5, 15, 15, 15 + depth_in)).verdict == verdict


def test_overlapping_woods_count_once():
    assert look(A1, B1, piece("forest", 5, 15, 15, 18), piece("jungle", 5, 16, 15, 19)).dense_in == 4


@pytest.mark.parametrize(("far", "verdict"), [(24, "yes"), (24 + HAIR, "no")])
def test_depth_limits_add_up_as_shares(far, verdict):
    crops = piece("crops", 5, 20, 15, far, depth_limit_in=8)
    assert look(A1, B1, piece("forest", 5, 15, 15, 17), crops).verdict == verdict


@pytest.mark.parametrize(("inside_in", "dense_in"), [(1.5 - HAIR, 0), (1.5, 0), (1.5 + HAIR, 1.501)])
def test_the_edge_of_a_wood_at_either_end(inside_in, dense_in):
    assert look(A1, B1, piece("forest", 2, 2, 18, 10 + inside_in)).dense_in == dense_in
    assert look(A1, B1, piece("forest", 2, 30 - inside_in, 18, 40)).dense_in == dense_in


def test_the_edge_frees_only_a_line_that_keeps_to_the_border_and_leaves():
    assert look(A1, B1, piece("forest", 2, 9, 18, 19)).dense_in == 9
    assert look(A1, B1, piece("forest", 9, 2, 18, 19)).dense_in == 0
    assert look(A1, B1, piece("forest", 2, 9, 18, 12)).dense_in == 0
    assert look(A1, B1, piece("forest", 2, 9, 18, 12.1)).dense_in == 2.1
    assert look(A1, B1, piece("forest", 9, 2, 18, 40)).dense_in == 20


@pytest.mark.parametrize(
    ("near", "far", "dense_in"), [(10.6, 11.6, 0), (10.6 + HAIR, 11.6, 0.999), (10.5, 12.5, 0), (10.5, 12.501, 2.001)]
)
def test_a_defender_ignores_up_to_two_inches_of_its_wall(near, far, dense_in):
    assert look(A1, B1, piece("wall", 2, near, 18, far)).dense_in == dense_in


def test_who_makes_a_unit_defend():
    wall = piece("wall", 2, 12, 18, 13)
    assert look(A1, model("a2", 11, 11.5), B1, wall).dense_in == 0
    assert look(A1, model("a2", 11, 11.5, role="equipment"), B1, wall).dense_in == 1
    assert look(A1, B1, wall, A={"defending": ["wall"]}).dense_in == 0


def test_a_hill_blocks_unless_an_end_stands_on_it():
    assert look(A1, B1, piece("hill", 5, 11, 15, 20)).blocked_by == ["terrain"]
    assert look(A1, B1, piece("hill", 5, 9, 15, 20)).blocked_by == []
    assert look(A1, B1, piece("hill", 5, 20, 15, 31)).blocked_by == []


def test_high_ground_works_both_ways_and_only_models_on_high_ground_block():
    below = [piece("rock", 5, 15, 15, 16), model("c1", 10, 20)]
    assert look(A1, B1, *below, piece("hill", 5, 25, 15, 35, overlooks=["rock"])).blocked_by == []
    assert look(A1, B1, *below, piece("hill", 5, 25, 15, 35, overlooks=[])).blocked_by == ["terrain"]
    assert look(A1, B1, *below, piece("hill", 5, 19, 15, 35, overlooks=["rock"])).blocked_by == ["model"]
    knoll = piece("area", 5, 19, 15, 21, overlooks=[])
    assert look(A1, B1, *below, knoll, piece("hill", 5, 25, 15, 35, overlooks=["rock"])).blocked_by == ["model"]
    assert look(A1, B1, *below, knoll, piece("hill", 5, 25, 15, 35, overlooks=["rock", "area"])).blocked_by == []


def test_buildings():
    inward, outward = look(A1, B1, HOUSE), asked(table(A1, B1, HOUSE), "sight", "b1", "a1")
    assert (inward.verdict, inward.dense_in, inward.penalty, inward.cover) == ("yes", 0, -2, 2)
    assert (outward.verdict, outward.penalty) == ("yes", 0)
    assert look(A1, model("b1", 12, 30), HOUSE).blocked_by == ["terrain"]
    assert look(A1, model("b1", 10, 40), HOUSE).blocked_by == ["terrain"]
    roof, together = look(A1, model("b1", 12, 30, on_roof=True), HOUSE), look(model("a1", 7, 30), B1, HOUSE)
    assert (roof.verdict, roof.penalty, roof.cover) == ("yes", 0, 0)
    assert (together.verdict, together.penalty) == ("yes", 0)


def test_an_opening_off_the_outline_is_refused():
    with pytest.raises(Refusal, match="off the outline"):
        look(A1, B1, piece("building", 6, 28, 14, 34, openings_in=[[[9, 27], [11, 27]]]))


def test_a_gun_needs_one_of_its_crew_to_see():
    gun, crew, rock = model("a1", 10, 10, role="weapon"), model("a2", 12, 10), piece("rock", 11, 12, 14, 13)
    assert volley(gun, crew, B1, A=TEAM).seeing == ["a1"]
    assert volley(gun, crew, B1, A=TEAM, ask={"weapon": "personal"}).seeing == ["a2"]
    blind = volley(gun, crew, B1, rock, A=TEAM)
    assert (blind.seeing, blind.seen, blind.hittable) == ([], [], [])
    assert look(gun, crew, B1, rock, A=TEAM).verdict == "yes"
    assert volley(gun, model("a2", 10, 12), B1, A=TEAM).verdict == "no"
    assert volley(gun, model("a2", 10, 12), B1, A=TEAM, ask={"overhead": True}).seeing == ["a2"]
    assert volley(gun, B1, A=TEAM).verdict == "no"
    assert volley(crew, B1, A=TEAM).seeing == ["a2"]
    with pytest.raises(Refusal, match="no gun"):
        volley(crew, B1, ask={"weapon": "team"})


def test_in_a_mixed_unit_only_the_crew_see_over_the_gun():
    models = model("a1", 10, 10, role="weapon"), model("a2", 10, 8.5, crew=True), model("a3", 10, 7), B1
    assert volley(*models, A={"type": "mixed"}).seeing == ["a2"]
    assert volley(*models, A={"type": "mixed"}, ask={"weapon": "team"}).seeing == ["a1"]


def test_a_buddy_looks_only_when_named_and_is_never_a_target():
    buddy = model("a1", 10, 10, role="equipment")
    assert (look(buddy, B1).verdict, volley(buddy, B1).verdict) == ("yes", "no")
    assert look(A1, model("b1", 10, 30, role="equipment")).verdict == "no"
    assert look(A1, B1, B={"type": "probe"}).verdict == "yes"


def test_mounts():
    rock, left = piece("rock", 9.5, 14, 12, 15), model("a1", 10, 10, mount_in=[0, 1])
    assert look(left, B1, rock, A=VEHICLE).verdict == "yes"
    assert look(left, B1, rock, A=VEHICLE, ask={"mount_in": [0, -1]}).verdict == "no"
    assert look(left, B1, rock, A={"type": "drone"}).blocked_by == ["terrain"]
    assert look(left, B1, piece("scrub", 9.5, 14, 12, 15), A={"type": "drone"}).dense_in == 0
    with pytest.raises(MissingFact, match="facing_deg"):
        look(left | {"facing_deg": 90, "facing_guessed": True}, B1)


def test_a_hull_is_seen_through_a_slit_that_sampling_would_miss():
    rocks = piece("rock", 2, 20, 10.3, 20.01), piece("rock", 10.303, 20, 18, 20.01, name="other")
    assert look(A1, model("b1", 10, 30, TANK), *rocks, B=VEHICLE).verdict == "yes"


def test_the_best_line_to_a_hull():
    tank = model("b1", 12, 30, TANK, facing_deg=0)
    assert look(A1, tank, piece("forest", 2, 15, 18, 18), B=VEHICLE).dense_in == approx(3, abs=HAIR)
    behind_the_wood = look(A1, tank, piece("forest", 2, 15, 10.5, 20), piece("rock", 10.5, 15, 18, 20), B=VEHICLE)
    assert behind_the_wood.blocked_by == ["dense"]
    assert look(A1, tank, piece("forest", 2, 27.5, 18, 40), B=VEHICLE).dense_in == 0
    assert look(A1, tank, piece("forest", 2, 27.4, 18, 40), B=VEHICLE).dense_in == approx(1.1, abs=HAIR)


@pytest.mark.parametrize(("right_in", "unsure"), [(10.75, {"penalty": [-2, 0]}), (11.5, {})])
def test_errors_may_show_a_corner_of_a_hull_past_a_wood(right_in, unsure):
    on = table(A1, model("b1", 10, 30, TANK), piece("forest", 2, 18, right_in, 20), B=VEHICLE)
    answer = asked(Table.model_validate(with_errors(on.model_dump(mode="json"), 0.2)), "sight", "a1", "b1")
    assert (answer.penalty, answer.unsure) == (-2, unsure)


def test_half_is_no_majority():
    targets, hedge = [model("b1", 8, 30), model("b2", 12, 30), model("b3", 14, 30)], piece("hedge", 10, 27, 20, 28)
    assert volley(A1, *targets[:2], hedge).penalty == 0
    assert volley(A1, *targets, hedge).penalty == -2
    assert volley(A1, *targets, hedge, model("c1", 13.2, 26)).penalty == -2
    assert volley(A1, *targets, hedge, piece("rock", 12.5, 25, 15, 26)).penalty == 0
    assert volley(A1, model("a2", 14, 10), B1, piece("hedge", 12, 15, 20, 16)).penalty == 0


def test_a_blast_hits_the_hidden_and_ignores_cover():
    pieces = A1, B1, model("b2", 12, 30), piece("rock", 11, 25, 15, 26), piece("craters", 5, 28, 15, 32)
    direct, blast = volley(*pieces), volley(*pieces, ask={"blast": True})
    assert (direct.hittable, direct.cover, blast.hittable, blast.cover) == (["b1"], 2, ["b1", "b2"], 0)
    assert volley(*pieces, ask={"overhead": True}).cover == 0


def test_cover_is_the_best_one_bonus():
    assert look(A1, B1, piece("moor", 5, 25, 15, 35), piece("fortification", 5, 29, 15, 29.5)).cover == 3
    assert look(A1, B1, piece("moor", 5, 25, 15, 35), piece("fortification", 5, 30.5, 15, 31)).cover == 1
    assert look(A1, B1, piece("wall", 5, 28.5, 15, 29)).cover == 0
    assert look(A1, B1, piece("wall", 5, 28, 15, 28.5), B={"defending": ["wall"]}).cover == 2
    assert look(A1, B1, piece("wall", 5, 28, 15, 28.5 - HAIR), B={"defending": ["wall"]}).cover == 0
    assert volley(A1, model("a2", 30, 30), B1, piece("wall", 5, 29, 15, 29.5)).cover == 0


@pytest.mark.parametrize(("near", "covers_large", "cover"), [(29.99, True, 2), (30, True, 0), (20, False, 0)])
def test_a_hull_needs_more_than_half_of_itself_in_cover_that_suits_it(near, covers_large, cover):
    craters = piece("craters", 2, near, 18, 40, covers_large=covers_large)
    assert look(A1, model("b1", 10, 30, TANK), craters, B=VEHICLE).cover == cover


@pytest.mark.parametrize(
    ("gap_in", "verdict", "band", "modifier"),
    [
        (5 - HAIR, "no", "under_minimum", None),
        (5, "yes", "effective", 0),
        (10, "yes", "effective", 0),
        (10 + HAIR, "yes", "long", -1),
        (20 + HAIR, "yes", "extreme", -2),
        (30, "yes", "extreme", -2),
        (30 + HAIR, "no", "out", None),
    ],
)
def test_range_bands(gap_in, verdict, band, modifier):
    answer = asked(table(A1, model("b1", 10, 11 + gap_in)), "range", "A", "B", bands_in=[10, 20, 30], min_in=5)
    assert (answer.verdict, answer.band, answer.modifier) == (verdict, band, modifier)


def test_range_without_sight_uses_all_pairs():
    on = table(A1, B1, model("b2", 14, 31), piece("rock", 9, 20, 11, 21))
    assert asked(on, "range", "A", "B", range_cm=50).distance_in == approx(math.hypot(4, 21) - 1, abs=HAIR)
    blind = asked(on, "range", "A", "B", range_cm=50, ignore_sight=True)
    assert (blind.verdict, blind.distance_in, blind.sighted) == ("yes", 19, True)
    hidden = asked(table(A1, B1, HOUSE), "range", "A", "B", range_in=20, overhead=True)
    assert (hidden.verdict, hidden.distance_in, hidden.sighted) == ("yes", 19, False)


def test_a_team_measures_from_its_gun():
    on = table(model("a1", 10, 10, role="weapon"), model("a2", 11.2, 11), B1, A=TEAM)
    assert asked(on, "range", "A", "B", range_in=20).distance_in == 19
    assert asked(on, "range", "A", "B", range_in=20, overhead=True).distance_in == 19


@pytest.mark.parametrize("arguments", [{}, {"bands_in": [30, 20]}, {"range_in": 5, "ignore": ["nobody"]}])
def test_a_bad_range_question_is_refused(arguments):
    with pytest.raises(Refusal):
        asked(table(A1, B1), "range", "A", "B", **arguments)


def test_the_template():
    others = model("c1", 11.5, 24, role="equipment"), model("d1", 8.5 - HAIR, 24), model("e1", 10, 24, role="symbiote")
    answer = asked(table(B1, *others), "template", to="b1", scatter_in=3, direction_deg=270, blind=True)
    assert (answer.centre_in, answer.models, answer.units) == ((10, 24), ["c1"], ["C"])
    on = table(B1, model("b2", 11, 30, on_roof=True), HOUSE)
    assert asked(on, "template", to_in=[10, 30]).models == ["b2"]
    with pytest.raises(Refusal, match="direction_deg"):
        asked(on, "template", to="b1", scatter_in=3)


def test_errors_put_a_narrow_line_and_a_cover_in_doubt():
    def blurred(*pieces):
        data = with_errors(table(*pieces).model_dump(mode="json"), 0.1)
        return asked(Table.model_validate(data), "sight", "a1", "b1")

    assert blurred(A1, B1, model("c1", 10.55, 20)).verdict == "too_close"
    assert blurred(A1, B1, model("c1", 11.1, 20)).verdict == "yes"
    assert blurred(A1, B1, piece("craters", 5, 30.05, 15, 35)).unsure["cover"] == [0, 2]


def test_the_view_ends_four_inches_into_a_wood_and_at_the_far_side_of_a_hill():
    def share(*pieces):
        return asked(table(model("a1", 36, 1), *pieces), "view", "a1").share

    assert share() == approx(1)
    assert share(piece("hill", -1, 12, 73, 24)) == approx(0.5, abs=0.01)
    assert share(piece("rock", -1, 12, 73, 24)) == approx(0.25, abs=0.01)
    assert 0.26 < share(piece("forest", -1, 12, 73, 24)) < 16 / 48


SPOTS = st.tuples(st.floats(7, 13), st.floats(13, 24))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(SPOTS, st.sampled_from(["rock", "forest"])), max_size=4), st.floats(0, 180))
def test_no_sampled_line_to_a_hull_beats_the_one_found(spots, facing_deg):
    pieces = [piece(kind, x - 1, y - 1, x + 1, y + 1, name=f"t{n}") for n, ((x, y), kind) in enumerate(spots)]
    answer = look(A1, model("b1", 10, 30, TANK, facing_deg), *pieces, B=VEHICLE)
    rocks, woods = (
        shapely.union_all([shapely.Polygon(each["outline_in"]) for each in pieces if each["kind"] == kind])
        for kind in ("rock", "forest")
    )
    hull = shapely.affinity.rotate(shapely.box(7.5, 28.5, 12.5, 31.5), facing_deg)
    aims = [point for point, _ in pairwise(hull.exterior.segmentize(0.2).coords)]
    lines = [shapely.LineString([(10, 10), aim]) for aim in aims]
    depths_in = [line.intersection(woods).length for line in lines if not line.intersects(rocks)]
    if depths_in:
        assert "terrain" not in answer.blocked_by
        assert answer.dense_in <= min(depths_in) + 0.005
