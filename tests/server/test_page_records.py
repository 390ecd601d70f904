"""The page loses nothing, and logs nothing that did not happen."""

import pytest
from PIL import Image

from support.page import expect, model_near
from support.skirmish import MAT, corners_of, picture, skirmish
from support.tables import box, model, table
from tapeless.datasets.games import move_model, move_unit

ARCHER, RAIDER = (5, 15), (21, 15)
WALL = box("wall", 11, 12, 15, 18, "wall", height_in=5)
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("player", ["phone"], indirect=True)]


def typed(*pieces):
    return table(*pieces, game="opr", mat=(30, 22)).model_dump(mode="json")


DUEL = typed(model("a1", *ARCHER, height_in=1.3), model("b1", *RAIDER, height_in=1.3), WALL)


def test_the_ruling_that_is_logged_is_the_one_shown(player):
    page = player.page
    player.open_typed(DUEL)
    player.tap(ARCHER, RAIDER)
    expect(page.locator(".tile.sight strong")).to_have_text("Out of sight")
    player.dispute_sight()
    player.api("/corrections", {"corrections": [{"do": "remove_terrain", "id": "wall"}]})
    expect(page.locator(".tile.sight strong")).to_have_text("In sight, no cover")
    expect(page.locator("dialog .verdict")).to_have_text("Out of sight")
    player.press("Log the ruling")
    expect(page.get_by_role("status")).to_contain_text("The table has changed since")
    entry = player.api("/entries")[-1]
    assert (entry["ruling"]["answer"]["verdict"], entry["ruling"]["asked_at"]) == ("no", 2)
    assert entry["text"].endswith("Asked before the table last changed.")


def test_a_double_tap_and_the_opponents_tap_end_one_turn(player, invite):
    player.open_typed(DUEL)
    opponent = invite("phone")
    opponent.page.goto(player.page.url)
    for each in (player, opponent):
        each.press("Log")
        each.page.clock.install()
        each.page.clock.pause_at(2**32)
    player.press("Next turn")
    for each in (player, opponent):
        expect(each.page.locator("h1")).to_contain_text("Turn 1")
        each.press("Next turn")
        expect(each.page.get_by_role("status")).to_contain_text("It is now: Turn 1")
    assert player.api("")["board"]["clock"]["turn"] == 1
    player.page.clock.run_for(5000)
    player.press("Next turn")
    expect(opponent.page.locator("h1")).to_contain_text("Turn 2")
    opponent.page.context.close()


def test_a_used_army_name_is_asked_about(player):
    page = player.page
    player.open_typed(DUEL)
    player.press("Armies", "Saved armies")
    player.type("Army name", "Host")
    player.press("Save this army")
    expect(page.locator("dialog .item")).to_have_text(["HostBring 1 model"])
    player.choose("Side", "")
    player.press("Save this army", "Keep both")
    expect(page.locator("dialog .item")).to_have_text(["HostBring 1 model", "Host 2Bring 2 models"])
    player.press("Save this army", "Replace it")
    expect(page.locator("dialog .item")).to_have_text(["HostBring 2 models", "Host 2Bring 2 models"])


@pytest.mark.parametrize(("count", "files"), [(14, 5), (12, 6)])
def test_as_a_regiment_keeps_the_models_and_their_places(player, count, files):
    looks = {"size": (25.4, 25.4), "facing_deg": 90, "facing_guessed": True}
    block = [model(f"a{n}", 10 + n % files, 12 - n // files, **looks) for n in range(count)]
    player.open_typed(typed(*block))
    player.press("Armies")
    player.tap((11, 12))
    player.press(player.page.get_by_text("Nudge and arrange"), "As a regiment")
    player.type("Models", count + 1)
    expect(player.page.locator("dialog .advice")).to_have_text("This adds 1 model.")
    player.type("Models", count)
    player.press("Lay it out")
    laid = player.table_when(lambda table: table["models"][0]["block"])
    assert [model_near(laid, (each["x_in"], each["y_in"]), 0.01)["id"] for each in block] == [m["id"] for m in block]
    assert [each["facing_guessed"] for each in laid["models"]] == [True] * count


@pytest.fixture
def photographed(player, tmp_path):
    """A game begun from a photo. Gives its scene, its units' ids, and a function that saves a photo of a scene."""
    scene, camera, units = skirmish()

    def shoot(scene):
        Image.fromarray(picture(scene, camera)).save(path := tmp_path / "photo.jpg", quality=95)
        return path

    photo = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": shoot(scene).read_bytes()}
    form = {"photo": photo, "mat": MAT, "corners": " ".join(corners_of(camera))}
    held = player.page.request.post("/api/v1/scans", multipart=form).json()
    game = player.page.request.post("/api/v1/games", data={"table": held["id"]}).json()
    player.page.goto(f"/?game={game['id']}")
    return scene, units, shoot


def test_another_tables_photo_is_left_out(player, photographed):
    page, before, (_, _, shoot) = player.page, player.api(""), photographed
    other, _, (squad, block, _) = skirmish(seed=4)
    move_unit(other, squad, (4, 8))
    move_unit(other, block, (-6, -7))
    player.press("Share")
    player.give_photo("Place by corners", shoot(other))
    player.press("Use these corners")
    expect(page.get_by_role("alert")).to_contain_text("looks like another table")
    player.press("Leave it out")
    expect(page.locator("dialog")).to_have_count(0)
    assert player.api("") == before


def test_a_photo_that_changes_most_of_the_game_is_shown_first(player, photographed):
    page, (scene, (squad, block, monster), shoot) = player.page, photographed
    move_unit(scene, monster, (-4, 0))
    move_unit(scene, squad, (2, 5))
    move_unit(scene, block, (-1, -4))
    player.give_photo("New photo", shoot(scene))
    expect(page.get_by_role("alert")).to_contain_text("14 of the game's 14 models")
    expect(page.locator("dialog .hint")).to_contain_text(["moved at least", "moved at least"])
    assert len(player.api("/states")) == 1
    player.press("Use it")
    expect(page.get_by_role("region", name="The last photo")).to_contain_text("Moved: Unit")
    assert len(player.api("/states")) == 2


@pytest.mark.parametrize(("answer", "count"), [("Lost", 13), ("Still in play", 14)])
def test_a_model_at_the_edge_is_asked_about(player, photographed, answer, count):
    scene, (squad, _, _), shoot = photographed
    move_model(scene, scene.members(squad)[1].id, (2, 16.5))
    player.give_photo("New photo", shoot(scene))
    question = player.page.get_by_role("group", name="Casualty?")
    expect(question).to_contain_text("1 of Unit")
    player.press(answer)
    expect(question).to_have_count(0)
    assert len(player.api("/table")["models"]) == count
