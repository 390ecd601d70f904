"""The page in real Chromium, on a phone and on a laptop, against the real detector."""

import io
import math
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

from support.demo_photo import CORNERS_PX, MAT, PHOTO, PLACES_IN
from support.page import expect, length_shown, model_near

PHOTO_PX = (1920, 1080)
LONER, TROOPER, SCOUT = PLACES_IN
BARE_GROUND = (8, 24)
MARKUP = "<img src=x onerror=alert(1)>"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def scanned(invite):
    """The id of one scan of the photo, from which most tests begin a game."""
    context = invite("laptop").page.context
    photo = {"name": PHOTO.name, "mimeType": "image/jpeg", "buffer": PHOTO.read_bytes()}
    held = context.request.post("/api/v1/scans", multipart={"photo": photo, "mat": MAT}).json()
    context.close()
    return held["id"]


def begin(player, scanned, rules="wh40k"):
    game = player.page.request.post("/api/v1/games", data={"table": scanned, "game": rules}).json()
    player.page.goto(f"/?game={game['id']}")
    expect_models(player.page, game["board"]["table"])
    return game["board"]["table"]


def expect_models(page, table, more=0):
    expect(page.locator("[data-model]")).to_have_count(len(table["models"]) + more)


def test_a_first_distance_takes_six_taps_at_most_and_the_game_resumes(player):
    page = player.page
    page.goto("/")
    player.give_photo("Take a photo", PHOTO)
    expect(player.button("44 \N{MULTIPLICATION SIGN} 30 in mat")).to_be_visible()
    player.press("That is my mat: measure from it")
    expect(page.get_by_role("heading", name="Good: to within")).to_be_visible()
    player.press("Start the game")
    expect(page.get_by_text("Tap one model, then another.")).to_be_visible()
    expect(page.locator(".answer *")).to_have_count(0)
    player.tap(TROOPER, SCOUT)

    table = player.api("/table")
    radii_in = sum(model_near(table, place)["base"]["diameter_mm"] for place in (TROOPER, SCOUT)) / 2 / 25.4
    truth_in = math.dist(TROOPER, SCOUT) - radii_in
    assert length_shown(page.locator(".tile.distance strong")) == pytest.approx(truth_in, abs=0.15)
    assert player.taps <= 6
    expect(page.locator(".caption text")).to_contain_text(" in")
    player.press("in")
    assert length_shown(page.locator(".tile.distance strong"), "cm") == pytest.approx(truth_in * 2.54, abs=0.4)

    player.press("All games", page.get_by_text(f"{len(table['models'])} models").first)
    expect_models(page, table)


def test_corners_are_dragged_under_a_magnifier(player):
    page = player.page
    page.goto("/")
    player.give_photo("Upload photos", PHOTO)
    player.press("Adjust")
    player.type("Mat, near edge first", MAT)
    player.drag_corners(CORNERS_PX, PHOTO_PX, before_lifting=expect(page.locator(".loupe")).to_be_visible)
    player.press("Use these corners")
    expect(page.get_by_text("Calibrated by: corners")).to_be_visible()
    player.press("Start the game")
    page.wait_for_url(re.compile("game="))
    table = player.api("/table")
    assert all(model_near(table, place) for place in PLACES_IN)


def test_armies_are_corrected_saved_and_undone(player, scanned):
    page, before = player.page, begin(player, scanned, "t9a")
    player.press("Armies")
    player.tap(TROOPER)
    player.type("Name", MARKUP)
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(page.locator(".labels text", has_text="<img")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)

    player.press("Moved", "Fleeing")
    player.table_when(lambda table: model_near(table, TROOPER)["traits"] == {"moved": True, "fleeing": True})
    player.press("Log", "Next turn")
    player.table_when(lambda table: model_near(table, TROOPER)["traits"] == {"fleeing": True})

    player.press("Armies", "Models")
    player.tap(LONER)
    player.drag(LONER, (34, 14), (36, 12))
    moved = player.table_when(lambda table: model_near(table, (36, 12)))
    assert model_near(moved, (36, 12))["id"] == model_near(before, LONER)["id"]
    player.press("Delete")
    expect_models(page, before, -1)
    player.press("Undo", "Undo")
    player.table_when(lambda table: model_near(table, LONER))

    player.press("Done", "Regiment", "Lay it out")
    player.tap(BARE_GROUND)
    expect(page.get_by_role("heading", name="25 models")).to_be_visible()
    player.press("Done", "Add a model")
    player.tap((16, 24))
    expect_models(page, before, 26)
    player.press("Done", "Lasso")
    player.drag((3, 20), (19, 20), (19, 28), (3, 28))
    expect(page.get_by_role("heading", name="26 models")).to_be_visible()
    player.press("Make a unit")
    player.table_when(lambda table: model_near(table, (16, 24))["unit"] == model_near(table, BARE_GROUND)["unit"])

    player.press("Done", "Saved armies")
    player.type("Army name", name := f"The host of {page.url[-6:]}")
    player.press("Save this army")
    expect(page.locator("dialog .item", has_text=name)).to_be_visible()
    player.press("Close", "Share")
    with page.expect_download() as download:
        player.press(page.get_by_role("link", name="Training set"))
    assert any(name.endswith(".jpg") for name in zipfile.ZipFile(download.value.path()).namelist())


def test_drawn_terrain_blocks_sight_and_a_missing_front_is_asked_for(player, scanned):
    page, piece_in = player.page, (38.3, 25.5)
    begin(player, scanned)
    player.press("Terrain", "Draw a piece")
    player.tap((9, 3), (11, 3), (11, 16), (9, 16))
    player.press("Done")
    player.type("Height (in)", 6)
    player.table_when(lambda table: table["terrain"][-1]["height_in"] == 6)
    player.press("Done", "Objective")
    player.tap((22, 24))
    expect(page.get_by_role("combobox", name="Kind")).to_have_value("objective")
    player.press("Done", "Deployment zone")
    player.tap((1, 29), (43, 22))
    expect(page.get_by_role("combobox", name="Kind")).to_have_value("deployment_zone")
    assert player.api("")["board"]["zones"][0]["outline_in"] == [[0, 30], [44, 30], [44, 22], [0, 22]]
    known = player.api("/table")["terrain"]
    player.press("Done", "Remove")
    player.tap(piece_in)
    player.table_when(lambda table: len(table["terrain"]) == len(known) - 1)
    player.press("Add")
    player.tap(piece_in)
    assert "kind" in player.table_when(lambda table: len(table["terrain"]) == len(known))["terrain"][-1]["guessed"]
    player.tap(piece_in)
    expect(page.get_by_text("outlined already")).to_be_visible()

    player.press("Ask", "Models")
    player.tap(TROOPER, SCOUT)
    expect(page.locator(".tile.sight strong")).to_have_text("Out of sight")
    player.press(page.locator(".tile.arc"), page.get_by_role("button", name="Set the front"))
    player.tap(TROOPER)
    expect(page.locator(".tile.arc strong")).to_have_text("Front")
    player.dispute_sight()
    expect(page.get_by_role("img", name="Side view").locator(".obstacle")).to_have_count(1)


def test_every_kind_of_question(player, scanned):
    page = player.page
    table = begin(player, scanned, "antares2")
    player.press("Models")
    player.tap(TROOPER)
    player.press("Cohesion")
    expect(page.locator(".tile.cohesion strong")).to_have_text(re.compile("[Cc]ohesion"))
    player.press("Range ring")
    expect(page.locator(".answer text")).to_have_text("12 in")

    player.tap(SCOUT)
    expect(page.locator(".tile.range strong")).to_have_text("In range")
    expect(page.locator(".tile.sight")).to_contain_text("cover")

    player.choose("Other questions", "template")
    player.press("Place on the table")
    player.tap(TROOPER)
    expect(page.locator(".tile.template strong")).to_be_visible()
    player.choose("Question", "move")
    player.choose("Order", "advance")
    player.press("Place on the table")
    player.drag(TROOPER, (15, 3), (30, 2))
    expect(page.locator(".tile.move strong")).to_have_text(re.compile("^Too far"))

    player.press("Done", "Points")
    player.tap((10, 20), (22, 25))
    assert length_shown(page.locator(".verdict")) == pytest.approx(13, abs=0.25)
    photo = page.locator(".canvas > image")
    width = photo.bounding_box()["width"]
    player.zoom_in(*player.place_of((22, 15)))
    player.settle()
    assert photo.bounding_box()["width"] == pytest.approx(3 * width, rel=0.1)
    player.press("Map")
    expect(photo).to_be_hidden()
    expect_models(page, table)


def test_a_close_call_is_photographed_again_and_rolled_off(player, scanned, tmp_path):
    page = player.page
    table = begin(player, scanned)
    player.press("Models")
    player.tap(TROOPER, SCOUT)
    player.type("Range (in)", length_shown(page.locator(".tile.distance strong")))
    expect(page.locator(".tile.range strong")).to_have_text("Too close")
    player.press("Show the opponent")
    expect(page.locator(".verdict")).to_contain_text("Too close to call")
    expect(page.locator("dialog dl")).to_contain_text("Margin")

    first_picture = page.locator("dialog image").get_attribute("href")
    zoomed = Image.open(PHOTO).crop((240, 135, 1680, 945))  # about the middle, as a lens zooms
    zoomed.save(closer := tmp_path / "closer.jpg", quality=95)
    player.give_photo("Take a closer photo", closer)
    expect(page.locator("dialog image")).not_to_have_attribute("href", first_picture)
    player.press("Roll off", "Red won", "Log")
    expect(page.locator(".feed .ruling")).to_contain_text("Red won the roll-off")
    assert {model["id"] for model in player.api("/table")["models"]} >= {model["id"] for model in table["models"]}


def test_a_spectator_follows_through_a_dropped_connection_and_replays(player, scanned, invite):
    table = begin(player, scanned)
    spectator = invite("phone" if player.touch else "laptop", "spectator")
    page = spectator.page
    page.goto(player.page.url)
    spectator.press("Log")
    expect(spectator.button("Armies")).to_have_count(0)
    player.press("Log", "Next turn")
    expect(page.get_by_role("heading", name="Turn 1")).to_be_visible()

    page.context.set_offline(True)
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    move = {"do": "move", "models": [model_near(table, LONER)["id"]], "by_in": [0, -5]}
    player.api("/corrections", {"corrections": [move], "as_move": True})
    player.type("Note", MARKUP)
    page.context.set_offline(False)
    expect(page.locator(".feed .note")).to_contain_text(MARKUP)
    expect(page.get_by_text("State 2 of 2")).to_be_visible()

    page.get_by_label("Timeline").fill("0")
    expect(spectator.button("Back to now")).to_be_visible()
    page.get_by_label("Timeline").fill("1")
    expect(page.locator(".answer path").nth(2)).to_be_attached()
    spectator.press("Share")
    with page.expect_download() as download:
        spectator.press(page.get_by_role("link", name="Battle report"))
    assert "Turn 1" in download.value.path().read_text()
    page.context.close()
    assert spectator.errors == []


def test_the_stream_shows_a_ruling_over_nothing(player, scanned, browser):
    table = begin(player, scanned)
    player.press("Share")
    obs = browser.new_page(viewport={"width": 960, "height": 540})
    obs.goto(player.page.get_by_role("textbox", name="Transparent overlay").input_value())
    expect(obs.locator(".clock")).to_have_text("Deployment")
    expect(obs.locator(".ruling")).to_be_hidden()
    video = player.page.get_by_role("textbox", name="Annotated video").input_value()
    assert b"Content-Type: image/jpeg" in obs.request.get(f"{video}&seconds=0").body()

    player.press("Ask")
    player.tap(TROOPER, SCOUT)
    player.press("Show the opponent", "Show on all screens")
    expect(obs.locator(".ruling")).to_contain_text(player.page.locator(".verdict").inner_text())
    expect_models(obs, table)
    opacity = np.asarray(Image.open(io.BytesIO(obs.screenshot(omit_background=True))).convert("RGBA"))[..., 3]
    assert 0.01 < (opacity > 0).mean() < 0.3
    player.press("Close")
    expect(obs.locator(".ruling")).to_be_hidden()
    obs.close()


def test_the_api_reference_lists_the_routes(invite):
    page = invite("laptop").page
    page.goto("/docs")
    expect(page.get_by_role("heading", name="POST /api/v1/scans")).to_be_visible()
    page.context.close()
