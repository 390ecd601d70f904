"""The laptop's own page, with pretended webcams."""

import cv2
import numpy as np
import pytest
from PIL import Image

from support.demo_photo import MODEL_COUNT, PHOTO
from support.page import expect
from support.serving import TYPED, running
from support.videos import filmed
from support.webcams import plug_in
from tapeless.core.progress import under_way
from tapeless.play.setup import Setup
from tapeless.server.app import create_app

pytestmark = pytest.mark.slow
ADDRESSES = ["127.0.0.2", "127.0.0.3"]


@pytest.fixture
def host(invite, tmp_path, monkeypatch):
    table = np.asarray(Image.open(PHOTO))
    plug_in(monkeypatch, Lid=np.full_like(table, 90), Busy=table, Overhead=table)[1].is_open = True
    for module in ("session", "laptop"):
        monkeypatch.setattr(f"tapeless.server.routes.{module}.own_addresses", ADDRESSES.copy)
    with running(create_app(Setup().given(mat="44x30"), tmp_path), as_laptop=True) as address:
        host = invite("laptop", None, address)
        yield host
        host.page.context.close()
    assert host.errors == []


def scanned_link(page):
    code = page.get_by_alt_text("QR code for a").last
    page.wait_for_function("(code) => code.complete && code.naturalWidth", arg=code.element_handle())
    code.evaluate("(code) => (code.style.width = `${code.naturalWidth}px`)")  # OpenCV needs whole pixels to a module
    picture = cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


def test_a_phone_joins_by_the_code_on_the_laptops_page(host, invite):
    host.page.goto("/")
    host.press("Let phones join")
    link, phone = scanned_link(host.page), invite("phone", None)
    assert link.startswith(f"http://{ADDRESSES[0]}:")
    phone.page.goto(link)
    expect(phone.page.get_by_text("Take a photo")).to_be_visible()
    expect(phone.page.locator(".laptop")).to_have_count(0)
    phone.page.context.close()

    host.press("Spectators", host.page.get_by_text("A phone cannot connect"))
    host.choose("Address in the code", ADDRESSES[1])
    assert (other := scanned_link(host.page)).startswith(f"http://{ADDRESSES[1]}:") and other[-20:] != link[-20:]
    host.press("Shut the phones out")
    expect(host.button("Let phones join")).to_be_visible()


def test_phones_can_be_let_in_during_a_game(host):
    host.open_typed(TYPED)
    host.press("Share", "Phones and cameras", "Let phones join")
    assert "?key=" in scanned_link(host.page)
    host.press("Close")
    expect(host.page.get_by_text("Invite a player")).to_be_visible()


def test_a_game_is_started_from_the_webcam_that_shows_the_table(host):
    host.page.goto("/")
    expect(host.page.locator(".webcam img")).to_have_count(2)
    expect(host.page.locator(".webcam", has_text="Busy")).to_contain_text("Close other programs")
    host.choose("Game", "t9a")
    host.press("Overhead", "Use the camera (webcam 2)", "Start the game")
    host.page.wait_for_url("**/?game=*")
    expect(host.page.locator(".pieces [data-model]")).to_have_count(MODEL_COUNT)
    assert host.page.request.get("/api/v1/camera").json()["game"] == host.api("")["id"]
    assert host.api("/table")["game"] == "t9a"


def test_a_game_is_logged_from_a_video_that_is_chosen_on_the_page(host, tmp_path):
    """The codec is lossless, since compression makes one lone figure doubtful on some processors."""
    video = filmed(tmp_path / "club night.mkv", [np.asarray(Image.open(PHOTO))] * 5, seconds_each=1, codec="ffv1")
    host.page.goto("/")
    host.give_photo("A video of a game", video)
    host.press("Use the camera (club night.mkv)", "Start the game")
    expect(host.page.locator(".pieces [data-model]")).to_have_count(MODEL_COUNT)
    expect(host.page.get_by_text("The camera has stopped")).to_be_visible()
    camera = host.page.request.get("/api/v1/camera").json()
    assert (camera["game"], camera["message"]) == (host.api("")["id"], "")


def test_the_checks_are_on_the_page(host):
    host.page.goto("/")
    host.press("Check this computer")
    expect(host.page.locator(".checks")).to_contain_text("Webcam 2, Overhead, gives 1920 x 1080")


def test_long_work_shows_its_progress_until_it_ends(player):
    player.page.goto("/")
    with under_way("download", "weights", 88e6) as work:
        work.done = 22e6
        assert player.page.get_by_label("Downloading weights: 22 MB").evaluate("(bar) => bar.position") == 0.25
    expect(player.page.locator(".progress")).to_have_count(0)
