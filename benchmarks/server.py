"""How long an answer takes through a real server on loopback, for a game of 200 models.

    python benchmarks/server.py

First one client asks. Then ten do, each with its event stream open, while the server scans one photo after another.
A tap is what the page sends for two models or units: distance, range, arc and sight in one request.
It exits with 1 if the 95th percentile of either is over its target.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

import httpx

from tapeless.cli.demonstration import MAT, PHOTO

UNITS, MODELS_A_UNIT, CLIENTS = 20, 10, 10
ALONE_MS, CROWDED_MS = 150, 500
TAPS_ALONE, PAUSE_S = 60, 1.0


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
    return {"game": game, "mat": {"width_in": 72, "depth_in": 48}, "units": units, "models": models, "terrain": terrain}


def tap_ms(client, game, chance):
    """Half of the taps are on units, and half on models."""
    units = chance.randrange(0, UNITS, 2), chance.randrange(1, UNITS, 2)
    is_of_units = chance.random() < 0.5
    names = [f"u{unit}" if is_of_units else f"m{unit}-{chance.randrange(MODELS_A_UNIT)}" for unit in units]
    between = dict(zip(("from", "to"), names, strict=True))
    questions = [{"ask": ask, **between} for ask in ("distance", "arc", "sight")]
    began = time.perf_counter()
    response = client.post(f"{game}/answers", json=[*questions, {"ask": "range", **between, "range_in": 24}])
    taken_ms = 1000 * (time.perf_counter() - began)
    distance, _, sight, _ = response.raise_for_status().json()
    assert distance["answer"] and sight["answer"], response.text
    return taken_ms


@contextmanager
def server():
    """In a process of its own, so that the clients do not share its interpreter. Gives the API's address."""
    with TemporaryDirectory() as data:
        main = "from tapeless.cli import main; main()"
        command = [sys.executable, "-u", "-c", main, "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
                yield f"{next(filter(None, found))[0]}/api/v1"
            finally:
                process.terminate()


def crowded(client, game, seconds):
    """Gives each tap's time, and each scan's."""
    is_over, scans_s = threading.Event(), []

    def keep_tapping(seed):
        chance, times_ms = random.Random(seed), []
        while not is_over.wait(chance.uniform(0, 2 * PAUSE_S)):
            times_ms.append(tap_ms(client, game, chance))
        return times_ms

    with ExitStack() as streams, ThreadPoolExecutor(CLIENTS) as pool:
        for _ in range(CLIENTS):
            streams.enter_context(client.stream("GET", f"{game}/events"))
        tappers = [pool.submit(keep_tapping, seed) for seed in range(CLIENTS)]
        try:
            while sum(scans_s) < seconds:
                scanned = client.post("/scans", files={"photo": PHOTO.read_bytes()}, data={"mat": MAT})
                scans_s.append(scanned.raise_for_status().elapsed.total_seconds())
        finally:
            is_over.set()
    return [time_ms for tapper in tappers for time_ms in tapper.result()], scans_s


def meets(title, times_ms, target_ms):
    median_ms, high_ms = statistics.median(times_ms), statistics.quantiles(times_ms, n=20)[-1]
    print(
        f"{title}: median {median_ms:.0f} ms, 95th percentile {high_ms:.0f} ms, slowest {max(times_ms):.0f} ms, "
        f"over {len(times_ms)} taps. The target is {target_ms} ms."
    )
    return high_ms <= target_ms


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", default="generic")
    parser.add_argument("--seconds", type=float, default=10, help="How long the ten clients ask.")
    options = parser.parse_args()
    with server() as address, httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        held = client.post("/tables", json=battle(options.game)).raise_for_status().json()
        game = "/games/" + client.post("/games", json={"table": held["id"]}).raise_for_status().json()["id"]
        chance = random.Random(0)
        alone_ms = [tap_ms(client, game, chance) for _ in range(TAPS_ALONE)]
        crowded_ms, scans_s = crowded(client, game, options.seconds)
    results = meets("One client", alone_ms, ALONE_MS), meets("Ten clients, during scans", crowded_ms, CROWDED_MS)
    print(f"A scan took {statistics.median(scans_s):.1f} s meanwhile.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
