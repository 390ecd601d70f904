"""A dispute across proposed terrain is settled by tap or from the model's eye, and editing cannot spoil a piece."""

import pytest

from support.demo_photo import PHOTO
from support.page import expect, only_on
from support.tables import box, model, table

SCAN = {"device": "cpu", "backend": "none", "method": "edges", "calibration_error_in": 0.01, "sought_terrain": True}
VIEWER, TARGET = (5, 10), (22, 10)
FIGURE = {"height_in": 1.3, "height_error_in": 0.45, "error_in": 0.05}
PROPOSED = {"height_in": 1.5, "height_error_in": 0.8, "error_in": 1, "guessed": ["outline", "kind", "height"]}
HUT = box("t1", 11, 6, 15, 14, "ruin")
pytestmark = [pytest.mark.slow, only_on("phone")]


def begin(player, *pieces, target=None, scan=SCAN, **fields):
    models = model("a1", *VIEWER, **FIGURE), model("b1", *TARGET, **FIGURE) | (target or {})
    player.open_typed(table(*models, *pieces, mat=(30, 22), scan=scan, **fields).model_dump(mode="json"))


def expect_asked(player, words):
    card = player.page.locator(".guess").last
    expect(card).to_contain_text(words)
    expect(card).to_be_in_viewport(ratio=1)


def expect_sight(player, words):
    expect(player.page.locator(".tile.sight[aria-pressed=true] strong")).to_have_text(words)


@pytest.mark.parametrize(
    ("taps", "verdict"),
    [
        (["Solid", "Taller than the models"], "Out of sight"),
        (["Solid, and taller than the models"], "Out of sight"),
        (["Wood"], "In sight, in cover"),
        (["A model"], "Check Unit 1"),
        (["Not terrain"], "In sight, no cover"),
    ],
)
def test_two_taps_for_the_models_and_at_most_two_more(player, taps, verdict):
    begin(player, HUT | PROPOSED | {"height_in": 2, "height_error_in": 1.2})
    player.tap(VIEWER, TARGET)
    for words, tap in zip(("What is Ruin 1?", "How tall is Building 1?"), taps, strict=False):
        expect_asked(player, words)
        expect(player.page.locator(".guessed path.asked")).to_be_visible()
        expect(player.button("Solid, and taller than the models")).to_have_count(int(words.startswith("What")))
        expect(player.page.locator(".why")).not_to_contain_text("tape")
        assert player.page.locator(".panel").evaluate("(panel) => panel.scrollTop") == 0
        assert player.page.locator(".choices").evaluate_all("(all) => all.every((e) => e.scrollWidth <= e.clientWidth)")
        player.press(tap)
    expect_sight(player, verdict)


@pytest.mark.parametrize(
    ("tap", "verdict"),
    [
        ("Solid, and taller than the models", "Out of sight"),
        ("Lower than the models", "In sight, no cover or in cover"),
    ],
)
def test_sight_over_a_proposed_building_that_looks_low_takes_one_tap(player, tap, verdict):
    begin(player, HUT | PROPOSED | {"kind": "building", "height_in": 1})
    player.tap(VIEWER, TARGET)
    expect_asked(player, "How tall is Building 1?")
    player.press(tap)
    expect_sight(player, verdict)


def test_one_tap_names_the_like_pieces_in_the_way_and_no_others(player):
    ruins = [box(name, x, y, x + 2, y + 6, "ruin") for name, x, y in (("t1", 9, 7), ("t2", 16, 7), ("t3", 9, 16))]
    begin(player, *(ruin | PROPOSED | {"height_in": 5} for ruin in ruins))
    player.tap(VIEWER, TARGET)
    expect_asked(player, "What is Ruin")
    expect(player.page.locator(".guessed path.asked")).to_have_count(2)
    player.press("Each lit piece: ruin with windows")
    expect_sight(player, "In sight, in cover")
    pieces = player.table_when(lambda table: table["terrain"][0]["kind"] != "ruin")["terrain"]
    assert [piece["kind"] for piece in pieces] == ["windowed_ruin", "windowed_ruin", "ruin"]


def test_the_opponent_s_screen_asks_too_and_its_verdict_follows(player):
    begin(player, HUT | PROPOSED | {"height_in": 5})
    player.tap(VIEWER, TARGET)
    expect_asked(player, "What is Ruin 1?")
    player.press("Show the opponent")
    expect(player.page.locator("dialog .guess")).to_be_in_viewport(ratio=1)
    expect(player.button("Take a closer photo")).to_have_count(0)
    player.press("Solid")
    expect(player.page.locator("dialog .verdict")).to_have_text("Out of sight")


def test_a_figure_s_height_is_typed_or_confirmed_by_a_tap(player):
    begin(player, box("t1", 20, 6, 21, 14, "building", height_in=3), target={"height_in": 3.2, "height_error_in": 1})
    player.tap(VIEWER, TARGET)
    expect_asked(player, "How tall do A and B stand?")
    player.type("A (in)", 1.2)
    expect_asked(player, "How tall does B stand?")
    player.press("3.2 in is right")
    confirmed = player.table_when(lambda table: not table["models"][1].get("height_error_in"))
    assert [each["height_in"] for each in confirmed["models"]] == [1.2, 3.2]


@pytest.mark.parametrize("is_clear", [True, False])
def test_hidden_ground_is_cleared_by_a_tap_or_drawn_on(player, is_clear):
    ground = [(11, 5), (15, 5), (15, 14), (11, 14)]
    begin(player, box("t1", 11, 1, 15, 5, "building", height_in=6) | {"hides_in": [ground]})
    player.tap(VIEWER, TARGET)
    expect_asked(player, "The photo does not show what is behind Building 1.")
    player.press("Nothing more" if is_clear else "Draw what is there")
    if not is_clear:
        player.tap((12, 7), (14, 7), (14, 13), (12, 13))
        player.press("Done")
        expect_asked(player, "How tall is Building 2?")
        player.press("Taller than the models")
    expect_sight(player, "In sight, no cover" if is_clear else "Out of sight")


def test_one_tap_clears_the_ground_behind_two_pieces(player):
    grounds = {x: [(x, 5), (x + 3, 5), (x + 3, 14), (x, 14)] for x in (9, 15)}
    towers = (box(f"t{x}", x, 1, x + 3, 5, "building", height_in=6) | {"hides_in": [grounds[x]]} for x in grounds)
    begin(player, *towers)
    player.tap(VIEWER, TARGET)
    expect_asked(player, "The photo does not show what is behind Building 9 and Building 15.")
    expect(player.page.locator(".guessed .asked")).to_have_count(2)
    player.press("Nothing more")
    expect_sight(player, "In sight, no cover")


def test_one_tap_confirms_both_figures_heights(player):
    begin(player, box("t1", 13, 6, 14, 14, "building", height_in=1.4))
    player.tap(VIEWER, TARGET)
    expect_asked(player, "How tall do A and B stand?")
    player.press("1.3 in and 1.3 in are right")
    expect_sight(player, "Out of sight")


def test_ground_under_an_arm_is_lit_and_cleared_by_a_tap(player):
    begin(player, unseen_in=[[(11, 5), (15, 5), (15, 14), (11, 14)]])
    player.tap(VIEWER, TARGET)
    expect_asked(player, "Something covers this ground.")
    expect(player.page.locator(".guessed .asked")).to_have_count(1)
    player.press("Nothing more")
    expect_sight(player, "In sight, no cover")


@pytest.mark.parametrize(
    ("taps", "verdict"),
    [
        (["It is right"], "In sight"),
        (["Not a model"], "In sight, no cover"),
        (["Draw it again", (11.5, 9), (15.5, 9), (15.5, 12), (11.5, 12), "Done"], "Out of sight"),
    ],
)
def test_a_vague_hull_by_the_line_is_confirmed_deleted_or_redrawn(player, taps, verdict):
    hull = {"shape": "rect", "width_mm": 60, "depth_mm": 100}
    tank = model("c1", 13.5, 11.3, facing_deg=0, height_in=3, error_in=1.5, seen_px=(100, 100)) | {"base": hull}
    begin(player, tank)
    player.tap(VIEWER, TARGET)
    expect_asked(player, "Is the outline of c1 right?")
    expect(player.page.locator(".guessed path.asked")).to_be_visible()
    for tap in taps:
        (player.press if isinstance(tap, str) else player.tap)(tap)
    expect(player.page.locator(".tile.sight strong")).to_contain_text(verdict)


def test_a_level_is_picked(player):
    raised = {"doubts": ["raised"], "other_place_in": (22, 10, 6)}
    begin(player, box("t1", 11, 6, 12, 14, "building", height_in=2.6), target=raised)
    player.tap(VIEWER, TARGET)
    player.press(player.page.locator(".tile.sight"))
    expect_asked(player, "Where does b1 stand?")
    player.press("On the mat")
    expect_sight(player, "Out of sight")


def test_an_outline_is_shown_close_up_until_it_is_confirmed(player):
    begin(player, box("t1", 13, 9.3, 15, 13, "building", height_in=4, error_in=1, guessed=["outline"]))
    whole = player.place_of(VIEWER)
    player.tap(VIEWER, TARGET)
    expect_asked(player, "Is the outline of Building 1 right?")
    assert player.place_of(VIEWER)[0] < 0
    player.press("It is right")
    expect_sight(player, "Out of sight")
    assert player.place_of(VIEWER) == whole


def test_a_verdict_from_the_model_s_eye_is_logged_with_its_photo(player):
    page = player.page
    begin(player, box("t1", 13, 9.49, 15, 13, "building", height_in=4, error_in=0.2))
    player.tap(VIEWER, TARGET)
    player.dispute_sight()
    player.give_photo("eye photo", PHOTO)
    eye = page.get_by_role("dialog", name="s eye")
    expect(eye.locator(".canvas > image")).to_be_in_viewport()
    expect(eye.get_by_role("img", name="Side view")).to_be_in_viewport(ratio=1)
    player.press("Partly hidden")
    expect(page.locator("dialog")).to_have_count(0)
    player.press("Log")
    expect(page.locator(".feed .ruling")).to_contain_text("Settled: agreed partly hidden")
    page.locator(".feed img").scroll_into_view_if_needed()
    page.wait_for_function("() => document.querySelector('.feed img').naturalWidth > 0")
    assert player.api("")["picture"] is None


@pytest.mark.parametrize(("sought", "count"), [(False, 1), (True, 0)])
def test_a_scan_that_did_not_look_for_terrain_says_so_once(player, sought, count):
    begin(player, scan=SCAN | {"sought_terrain": sought})
    player.tap(VIEWER, TARGET)
    player.press(player.page.locator(".tile.sight", has_text="In sight"))
    expect(player.page.get_by_text("did not look for terrain")).to_have_count(count)


def test_drawing_pans_takes_back_a_corner_and_keeps_a_crossed_outline(player):
    page = player.page
    begin(player, game="antares2")
    player.press("Terrain", "Draw a piece")
    before = player.place_of(VIEWER)
    player.drag((12, 12), (13, 14), (14, 12), (13, 11))
    assert player.place_of(VIEWER) != before
    player.tap((11, 5), (15, 5), (11, 15), (15, 15))
    player.press("Done")
    expect(page.get_by_role("alert")).to_contain_text("crosses itself")
    assert "crosses itself" in player.errors.pop()
    expect(page.locator(".handle")).to_have_count(4)
    assert player.api("/table")["terrain"] == []
    player.press("Take back a point", "Take back a point")
    player.tap((15, 15), (11, 15))
    player.press("Done")
    [piece] = player.table_when(lambda table: table["terrain"])["terrain"]
    assert (piece["kind"], len(piece["outline_in"])) == ("building", 4)

    before = player.place_of(VIEWER)
    player.drag((13, 13), (14, 13), (16, 13))
    assert (player.place_of(VIEWER) != before, player.api("/table")["terrain"]) == (True, [piece])
    player.press("Wood")
    player.table_when(lambda table: table["terrain"][0]["kind"] == "forest")


def test_one_tap_splits_joins_or_removes(player):
    begin(player, box("t1", 8, 15, 20, 17, "ruin") | PROPOSED)
    player.press("Terrain")
    for tool, count in [("Split", 2), ("Merge", 1), ("Remove", 0)]:
        player.press(tool)
        player.tap((12, 16))
        player.table_when(lambda table, count=count: len(table["terrain"]) == count)
    assert len(player.api("")["board"]["not_terrain"]) == 1


def test_a_layout_is_saved_and_fitted_to_a_game_seen_from_the_other_side(player):
    places = [(2, 2, 6, 5), (12, 14, 14, 20), (22, 3, 28, 5)]
    begin(player, *(box(f"t{n}", *at, "open_wood", height_in=n + 1) for n, at in enumerate(places)))
    player.press("Terrain", "Saved layouts")
    player.type("Layout name", "<b>Farm")
    player.press("Save this layout")
    expect(player.page.locator("dialog .item")).to_have_text("<b>FarmFit 3 pieces")

    turned = [(30 - right, 22 - far, 30 - left, 22 - near) for left, near, right, far in places]
    begin(player, *(box(f"t{n}", *at, "ruin") | PROPOSED for n, at in enumerate(turned)))
    player.press("Terrain", "Saved layouts", player.page.locator("dialog .item"))
    expect(player.page.get_by_role("status")).to_contain_text("by 3 of its 3 pieces")
    facts = [(each["kind"], each["height_in"]) for each in player.api("/table")["terrain"]]
    assert facts == [("open_wood", 1), ("open_wood", 2), ("open_wood", 3)]
