"""How long an answer takes to show, from a tap on the page in Chromium, for a game of 200 models over loopback.

    python benchmarks/server.py

First the page is alone. Then nine more clients ask through the API, each with its event stream open, while the server
scans one photo after another. A tap on a second model or unit asks for distance, range, arc and sight. It is timed
from the finger's lifting to the frame that shows the distance drawn, and to the frame that shows all four.
It exits with 1 if the 95th percentile for all four is over its target.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

import httpx
from playwright.sync_api import sync_playwright

from tapeless.cli.demonstration import MAT, PHOTO

UNITS, MODELS_A_UNIT, CLIENTS = 20, 10, 10
ALONE_MS, CROWDED_MS = 150, 500
TAPS, BETWEEN_TAPS_MS, PAUSE_S = 40, 150, 1.0
MAT_IN = {"width_in": 72, "depth_in": 48}
SCREEN = {
    "size_px": (360, 320),
    "focal_px": 500,
    "centre_px": (180, 160),
    "bend": (0, 0),
    "axes": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "eye_in": (36, 24, 100),
}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
STOPWATCH = """() => {
  const afterFrame = (act) => requestAnimationFrame(() => setTimeout(act));
  const shown = (...selectors) => new Promise((done, fail) => {
    setTimeout(() => fail(new Error("No answer showed.")), 30000);
    const watcher = new MutationObserver(() => {
      if (!selectors.every((selector) => document.querySelector(selector))) return;
      watcher.disconnect();
      afterFrame(() => done(performance.now()));
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  const lifted = new Promise((done) => addEventListener("pointerup", (event) => done(event.timeStamp), { once: true }));
  const distance = [".tile.distance strong", ".answer path"];
  window.timesMs = Promise.all([lifted, shown(...distance), shown(...distance, ".tile.sight strong", ".behind path")])
    .then(([start, ...ends]) => ends.map((end) => end - start));
}"""


def battle(game):
    """Two lines of squads, with a scan's errors, and ruins between them."""
    chance, base = random.Random(1), {"shape": "round", "diameter_mm": 25}
    units = [{"id": f"u{unit}", "side": ("red", "blue")[unit % 2]} for unit in range(UNITS)]
    models = [
        {
            "id": f"m{unit}-{place}",
            "unit": f"u{unit}",
            "x_in": 1.5 + 7 * (unit // 2) + 1.3 * (place % 5) + chance.uniform(-0.1, 0.1),
            "y_in": (14, 32)[unit % 2] + 1.4 * (place // 5) + chance.uniform(-0.1, 0.1),
            "facing_deg": (90, 270)[unit % 2],
            "base": base,
            "height_in": 1.3,
            "error_in": 0.05,
        }
        for unit in range(UNITS)
        for place in range(MODELS_A_UNIT)
    ]
    terrain = [
        {"id": f"t{x}", "kind": "ruin", "height_in": 3, "outline_in": [(x, 22), (x + 4, 21), (x + 5, 26), (x, 25)]}
        for x in range(4, 68, 9)
    ]
    return {"game": game, "mat": MAT_IN, "units": units, "models": models, "terrain": terrain}


def enemies(chance):
    """Two models' ids."""
    return [f"m{chance.randrange(side, UNITS, 2)}-{chance.randrange(MODELS_A_UNIT)}" for side in (0, 1)]


def ask(client, game, chance):
    """What another page would send. Half of the taps are on units, and half on models."""
    names = enemies(chance)
    if chance.random() < 0.5:
        names = [f"u{name[1:].split('-')[0]}" for name in names]
    between = dict(zip(("from", "to"), names, strict=True))
    others = [{"ask": "range", **between, "range_in": 12}, {"ask": "sight", **between}, {"ask": "arc", **between}]
    for questions in ([{"ask": "distance", **between}], others):
        outcomes = client.post(f"{game}/answers", json=questions).raise_for_status().json()
        shapes = [shape for outcome in outcomes if outcome["answer"] for shape in outcome["answer"]["overlay"]]
        drawing = {"camera": SCREEN, "table": {"mat": MAT_IN}, "shapes": shapes}
        client.post("/drawings", json=drawing).raise_for_status()


def tap_times_ms(page):
    """For each tap, the times until the distance shows and until everything does."""
    chance, times_ms = random.Random(0), []
    for mode in ("Models", "Units"):
        page.get_by_role("button", name=mode).tap()
        for _ in range(TAPS // 2):
            boxes = [page.locator(f'[data-model="{name}"]').bounding_box() for name in enemies(chance)]
            first, second = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)
            page.touchscreen.tap(*first)
            page.get_by_text("Tap a target").wait_for()
            page.wait_for_timeout(BETWEEN_TAPS_MS)
            page.evaluate(STOPWATCH)
            page.touchscreen.tap(*second)
            times_ms.append(page.evaluate("timesMs"))
    return times_ms


@contextmanager
def server():
    """In a process of its own, so that the clients do not share its interpreter. Gives its address."""
    with TemporaryDirectory() as data:
        main = "from tapeless.cli import main; main()"
        command = [sys.executable, "-u", "-c", main, "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
                yield next(filter(None, found))[0]
            finally:
                process.terminate()


@contextmanager
def crowd(client, game):
    """The other clients, and the scans. Gives a list that gains each scan's seconds."""
    is_over, scans_s = threading.Event(), []

    def keep_asking(seed):
        chance = random.Random(seed)
        while not is_over.wait(chance.uniform(0, 2 * PAUSE_S)):
            ask(client, game, chance)

    def keep_scanning():
        while not is_over.is_set():
            scanned = client.post("/scans", files={"photo": PHOTO.read_bytes()}, data={"mat": MAT})
            scans_s.append(scanned.raise_for_status().elapsed.total_seconds())

    with ExitStack() as streams, ThreadPoolExecutor(CLIENTS) as pool:
        for _ in range(CLIENTS - 1):
            streams.enter_context(client.stream("GET", f"{game}/events"))
        jobs = [pool.submit(keep_scanning), *(pool.submit(keep_asking, seed) for seed in range(CLIENTS - 1))]
        try:
            yield scans_s
        finally:
            is_over.set()
    for job in jobs:
        job.result()


def meets(title, times_ms, target_ms):
    print(f"{title}, over {len(times_ms)} taps. The target is {target_ms} ms.")
    for what, each_ms in zip(("the distance", "all four"), zip(*times_ms, strict=True), strict=True):
        median_ms, high_ms = statistics.median(each_ms), statistics.quantiles(each_ms, n=20, method="inclusive")[-1]
        print(f"  {what}: median {median_ms:.0f} ms, 95th percentile {high_ms:.0f} ms, slowest {max(each_ms):.0f} ms")
    return high_ms <= target_ms


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", default="generic")
    options = parser.parse_args()
    with (
        server() as address,
        httpx.Client(base_url=f"{address}/api/v1", timeout=120, trust_env=False) as client,
        sync_playwright() as driver,
    ):
        held = client.post("/tables", json=battle(options.game)).raise_for_status().json()
        id = client.post("/games", json={"table": held["id"]}).raise_for_status().json()["id"]
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(**PHONE)
        page.goto(f"{address}/?game={id}")
        alone_ms = tap_times_ms(page)
        with crowd(client, f"/games/{id}") as scans_s:
            crowded_ms = tap_times_ms(page)
    results = meets("One client", alone_ms, ALONE_MS), meets("Ten clients, during scans", crowded_ms, CROWDED_MS)
    print(f"A scan took {statistics.median(scans_s):.1f} s meanwhile.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
