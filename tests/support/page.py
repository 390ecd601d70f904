"""A player at the page, with a finger or a mouse."""

import math
import re

import numpy as np
import pytest

from tapeless.calibration.camera import Camera

expect = pytest.importorskip("playwright.sync_api").expect

DEVICES = {
    "phone": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1280, "height": 760}},
}


def only_on(device):
    """For a test that need not run on both."""
    return pytest.mark.parametrize("player", [device], indirect=True)


def model_near(table, place_in, within_in=0.3):
    return next((m for m in table["models"] if math.dist((m["x_in"], m["y_in"]), place_in) < within_in), None)


def length_shown(locator, unit="in"):
    expect(locator).to_have_text(re.compile(rf"[\d.]+ {unit}"))
    return float(locator.inner_text().split()[0])


class Player:
    def __init__(self, page, touch):
        self.page, self.touch = page, touch
        self.taps, self.errors, self.requests = 0, [], []
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def button(self, name):
        """In the dialog, if one is open."""
        return self.page.get_by_role("button", name=name, exact=True).last

    def press(self, *targets):
        """Buttons by name, or locators."""
        for target in targets:
            self.taps += 1
            control = self.button(target) if isinstance(target, str) else target
            control.tap() if self.touch else control.click()

    def dispute_sight(self):
        """Until the panel is drawn again, its button is still that of the last question."""
        self.press(tile := self.page.locator(".tile.sight"))
        expect(tile).to_have_attribute("aria-pressed", "true")
        self.press("Show the opponent")

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(str(text))
        field.press("Enter")

    def choose(self, label, value):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)

    def give_photo(self, label, photo):
        with self.page.expect_file_chooser() as chooser:
            self.press(self.page.get_by_role("button", name=label).last)
        chooser.value.set_files(photo)

    def api(self, path, body=None):
        """Reads or posts behind the page's back. `path` continues that of the game on show."""
        game = self.page.url.split("game=")[1]
        reply = self.page.request.fetch(f"/api/v1/games/{game}{path}", method="POST" if body else "GET", data=body)
        assert reply.ok, reply.text()
        return reply.json()

    def open_typed(self, table):
        """Begins a game on a table with no photo."""
        held = self.page.request.post("/api/v1/tables", data=table).json()
        game = self.page.request.post("/api/v1/games", data={"table": held["id"]}).json()
        self.page.goto(f"/?game={game['id']}")
        expect(self.page.locator(".pieces [data-model]")).to_have_count(len(table["models"]))

    def table_when(self, holds):
        """The server's table, once `holds` is true of it and the page has caught up."""
        for _ in range(300):
            if holds(table := self.api("/table")):
                self.settle()
                return table
            self.page.wait_for_timeout(100)
        raise AssertionError("The table never became what was expected.")

    def settle(self):
        self.page.wait_for_function("() => !document.querySelector('button:disabled')")
        self.page.wait_for_timeout(150)

    def on_screen(self, pixel, size_px):
        """Where a pixel of the photo is."""
        box = self.page.locator(".canvas > image").last.bounding_box()
        return (np.add(pixel, 0.5) / size_px * (box["width"], box["height"]) + (box["x"], box["y"])).tolist()

    def place_of(self, point_in):
        game = self.api("")
        if self.page.locator(".stage.map").count():
            box, mat = self.page.locator(".ground .mat").bounding_box(), game["board"]["table"]["mat"]
            across, up = np.divide(point_in, (mat["width_in"], mat["depth_in"]))
            return [box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]]
        seen = game["picture"]["calibration"]
        pose = np.array(seen["axes"]), np.array(seen["eye_in"])
        camera = Camera(seen["size_px"], seen["focal_px"], seen["centre_px"], seen["bend"], *pose)
        return self.on_screen(camera.to_photo(point_in), camera.size_px)

    def tap(self, *points_in):
        for point_in in points_in:
            self.tap_screen(self.place_of(point_in))

    def tap_screen(self, place):
        self.taps += 1
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*place)

    def drag(self, *points_in):
        self.stroke([self.place_of(point_in) for point_in in points_in])

    def stroke(self, *paths, before_lifting=lambda: None):
        """One path on the screen for each finger."""
        if not self.touch:
            (start, *rest), mouse = paths[0], self.page.mouse
            mouse.move(*start)
            mouse.down()
            for place in rest:
                mouse.move(*place)
            before_lifting()
            mouse.up()
            return
        session = self.page.context.new_cdp_session(self.page)
        for step, places in enumerate(zip(*paths, strict=True)):
            fingers = [{"x": x, "y": y} for x, y in places]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        before_lifting()
        self.page.wait_for_timeout(200)  # or Chromium sees a fling, and spends the next tap on stopping it
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag_corners(self, corners_px, size_px, before_lifting=lambda: None):
        for index, corner in enumerate(corners_px):
            self.settle()  # a new stage draws its handles again once it has a size
            box = self.page.locator("dialog .handle circle").nth(index).bounding_box()
            start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
            path = [start.tolist(), (start + 30).tolist(), self.on_screen(corner, size_px)]
            self.stroke(path, before_lifting=before_lifting)

    def zoom_in(self, x, y):
        if self.touch:
            self.stroke([(x - 20, y), (x - 40, y), (x - 60, y)], [(x + 20, y), (x + 40, y), (x + 60, y)])
        else:
            self.page.mouse.move(x, y)
            self.page.mouse.wheel(0, -550)
