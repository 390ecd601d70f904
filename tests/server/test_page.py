"""The page in a real browser, where there is Playwright and a Chromium on the PATH."""

import re
import shutil
import subprocess
import sys

import pytest

from support.demo_photo import CORNERS_PX, MAT, PHOTO

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture
def address():
    command = [sys.executable, "-Pm", "tapeless", "serve", "--port", "0", "--mat", MAT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            server.terminate()


@pytest.fixture
def page():
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM).new_page()


def test_tap_the_corners_then_two_models(page, address):
    errors = []
    page.on("pageerror", errors.append)
    page.goto(address)
    playwright.expect(page.get_by_label("Mat")).to_have_value(MAT)
    page.get_by_label("Photo", exact=True).set_input_files(PHOTO)
    page.get_by_text("Tap the corners").click()
    photo = page.locator("#stage image").bounding_box()
    for x, y in CORNERS_PX:
        page.mouse.click(photo["x"] + x * photo["width"] / 1920, photo["y"] + y * photo["height"] / 1080)

    bases = page.locator("[data-model]")
    playwright.expect(bases.first).to_be_visible()
    for base in [bases.first.bounding_box(), bases.last.bounding_box()]:
        page.mouse.click(base["x"] + base["width"] / 2, base["y"] + base["height"] / 2)
    playwright.expect(page.locator("#headline")).to_have_text(re.compile(r"\d+\.\d\d in"))

    page.get_by_label("Question").select_option("arc")
    page.get_by_label("The target faces").fill("180")
    page.keyboard.press("Tab")
    playwright.expect(page.locator("#headline")).to_contain_text("Arc: ")

    page.goto(f"{address}/docs")
    playwright.expect(page.get_by_role("heading", name="POST /api/v1/scans")).to_be_visible()
    assert errors == []
