"""A server and a Chromium for the page's tests. Playwright is imported late, since the other tests run without it."""

import shutil

import pytest

from support.serving import running
from tapeless.play.setup import Setup
from tapeless.server.app import create_app
from tapeless.server.keys import Keys

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def club_keys():
    return Keys()


@pytest.fixture(scope="module")
def club_address(tmp_path_factory, club_keys):
    with running(create_app(Setup(), tmp_path_factory.mktemp("club"), club_keys)) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def invite(browser, club_address, club_keys):
    """Gives a new device that has followed a role's invitation, or with no role has followed none."""
    from support.page import DEVICES, Player

    def invite(device, role="player", address=club_address):
        context = browser.new_context(base_url=address, **DEVICES[device])
        context.set_default_timeout(PATIENCE_MS)
        if role:
            context.request.get(f"/?key={club_keys.of[role]}")
        return Player(context.new_page(), touch=device == "phone")

    return invite


@pytest.fixture(params=["phone", "laptop"])
def player(request, invite, club_address):
    player = invite(request.param)
    yield player
    player.page.context.close()
    assert player.errors == []
    assert all(url.startswith(club_address) for url in player.requests)
