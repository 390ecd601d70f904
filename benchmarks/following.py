"""How quickly, how cheaply and how well a fixed camera's game is followed at 1440p, and what a long one costs.

    python benchmarks/following.py [live] [video] [long] [armies]

Frames are rendered once and kept in the system's temporary folder. Memory is read from /proc, so `long` needs Linux.
"""

import argparse
import json
import math
import multiprocessing
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from functools import cache
from itertools import cycle, islice, pairwise
from pathlib import Path

import cv2
import numpy as np
from phone_game import by_true_id

from tapeless.capture.frames import Frame
from tapeless.capture.photos import read_photo
from tapeless.capture.sources import VideoFile, open_source
from tapeless.core.table import Table
from tapeless.datasets.games import advance
from tapeless.datasets.photography import photograph
from tapeless.datasets.tables import lay_out_table
from tapeless.datasets.writing import write_game
from tapeless.play.game import GameInProgress
from tapeless.play.live.following import Follower
from tapeless.play.live.watching import Watcher
from tapeless.play.setup import Setup

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.skirmish import with_arm
from support.streams import as_jpeg, streaming, wait_until

SEED, STATES, FPS, SIZE_PX = 21, 4, 30, (2560, 1440)
SETUP = Setup().given(mat="60x44", device="cpu")
SECONDS_A_MOVE = 60
ARMIES = [(seed, "game-ranked" if seed % 2 else "game") for seed in range(101, 109)]


@cache
def stills():
    """Between one and the next, a unit moves."""
    paths = [Path(tempfile.gettempdir(), f"tapeless-following-{SEED}-{number}.png") for number in range(STATES)]
    if not all(path.exists() for path in paths):
        scene, camera = lay_out_table(SEED, "game")
        movers = (unit for unit in cycle(scene.units()) if len(scene.members(unit)) > 4 and advance(scene, unit))
        for number, (path, _) in enumerate(zip(paths, movers, strict=False)):
            cv2.imwrite(str(path), photograph(scene, camera, number).pixels[..., ::-1])
    return [cv2.imread(str(path))[..., ::-1].copy() for path in paths]


def reaching(still, step):
    return with_arm(still, SIZE_PX[0] / 2, SIZE_PX[1] * (0.3 + 0.05 * step))


def camera_process(pipe, first):
    """In a process of its own, so that its work is not counted."""
    with streaming(first, FPS) as camera:
        pipe.send(camera.address)
        while jpeg := pipe.recv():
            camera.jpeg = jpeg
            pipe.send(None)


def clocks():
    """The second is this process's CPU time, which other programs do not stretch."""
    return np.array([time.perf_counter(), time.process_time()])


def live(folder):
    rests, arms = [as_jpeg(still) for still in stills()], [as_jpeg(reaching(still, 0)) for still in stills()]
    pipe, far_end = multiprocessing.Pipe()
    camera = multiprocessing.get_context("spawn").Process(target=camera_process, args=(far_end, rests[0]))
    camera.start()
    with GameInProgress.create(folder / "live.db", SETUP) as game:
        logged, delays = [], []
        game.subscribe(lambda entry: entry.kind == "state" and logged.append(clocks()))
        watcher = Watcher(game, open_source(pipe.recv()))
        watcher.start()
        wait_until(lambda: game.head[0] > 2)
        for count, (arm, rest) in enumerate(zip(arms[1:], rests[1:], strict=True), 1):
            for jpeg, pause_s in ((arm, 0.3), (rest, 0)):
                pipe.send(jpeg)
                pipe.recv()
                time.sleep(pause_s)
            left = clocks()
            wait_until(lambda count=count: len(logged) > count)
            delays.append(logged[-1] - left)
            time.sleep(2)
        began, cpu_began = time.perf_counter(), time.process_time()
        time.sleep(5)
        cores = (time.process_time() - cpu_began) / (time.perf_counter() - began)
        watcher.stop()
    pipe.send(None)
    camera.join()
    for delay_s, cpu_s in delays:
        print(f"From the hand leaving to the move logged: {delay_s:.2f} s, using {cpu_s:.2f} s of CPU")
    print(f"Watching a still table at {FPS} frames a second: {cores:.2f} of a core")


def video(folder):
    """A move every five seconds."""
    for name, codec in (("game.avi", "MJPG"), ("game.mp4", "mp4v")):
        path, frames = Path(tempfile.gettempdir(), f"tapeless-following-{SEED}-{name}"), 5 * FPS * STATES
        if not path.exists():
            writer = cv2.VideoWriter(str(folder / name), cv2.VideoWriter.fourcc(*codec), FPS, SIZE_PX)
            for still in (still[..., ::-1].copy() for still in stills()):
                for step in range(5 * FPS):
                    writer.write(reaching(still, step / 3) if step < FPS else still)
            writer.release()
            (folder / name).replace(path)
        with GameInProgress.create(folder / f"{name}.db", SETUP) as game:
            began = time.perf_counter()
            Watcher(game, open_source(path)).run()
            speed = frames / FPS / (time.perf_counter() - began)
            print(f"A {codec} file: {speed:.1f} times as fast as it plays, {len(game.log.states())} of {STATES} states")


class LongGame(VideoFile):
    """The stills to and fro, with the idle frames between moves left out."""

    path = fault = None

    def __init__(self, moves):
        self.name = self.fingerprint = "a long game"
        self.moves, self.megabytes = moves, []

    def frames(self, stop, from_s=0):
        jpegs = [np.frombuffer(as_jpeg(still), np.uint8) for still in stills()]
        for move, jpeg in enumerate(islice(cycle(jpegs + jpegs[-2:0:-1]), self.moves)):
            yield from (Frame(jpeg, SIZE_PX, move * SECONDS_A_MOVE + 0.4 * step) for step in range(7))
            self.megabytes.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6)


def long(folder):
    source, path = LongGame(3 * 3600 // SECONDS_A_MOVE), folder / "long.db"
    with GameInProgress.create(path, SETUP) as game:
        Watcher(game, source).run()
        states, last = len(game.log.states()), game.head[0]
        ids = len(game.table.models) + len(game.board.absent), len(game.board_at(2).table.models)
    by_hour = ", ".join(f"{np.median(hour):.0f}" for hour in np.array_split(source.megabytes, 3))
    print(f"Three hours: {states} states, a log of {path.stat().st_size / 1e6:.0f} MB; memory by the hour {by_hour} MB")
    print(f"Ids at the end: {ids[0]}, of {ids[1]} at the start")
    with closing(sqlite3.connect(path)) as database, database:
        for shift in range(last, 10 * last, last):
            copied = f"FROM attachments WHERE entry <= {last} AND name IN ('board', 'calibration', 'picture')"
            database.execute(f"INSERT INTO attachments SELECT name, entry + {shift}, crc, data {copied}")
            copied = f"kind, of_entry, json, crc FROM entries WHERE number <= {last}"
            database.execute(f"INSERT INTO entries SELECT number + {shift}, {copied}")
    began = time.perf_counter()
    with GameInProgress.open(path) as game:
        states = len(game.log.states())
    seconds, megabytes = time.perf_counter() - began, path.stat().st_size / 1e6
    print(f"Ten times that, {states} states in {megabytes:.0f} MB, opens in {seconds:.2f} s")


def follow_armies(seed, kind, folder):
    """For each state: the truth, the table, and the table's models by true id. Also the number of states logged."""
    stills = Path(tempfile.gettempdir(), f"tapeless-armies-{seed}")
    if not stills.exists():
        list(write_game(folder / stills.name, kind, seed, realistic=False, whole_armies=True))
        (folder / stills.name).replace(stills)
    states = []
    with GameInProgress.create(folder / f"{seed}.db", SETUP) as game:
        follower = Follower(game.ingest)
        for number, shot in enumerate(json.loads((stills / "truth.json").read_text())):
            photo, time_s = read_photo(stills / f"{number}.jpg"), 2 * number * SECONDS_A_MOVE
            while time_s is not None:  # a large model at the mat's edge may be an arm, until it has rested
                time_s = follower.look(photo, time_s)
            truth = Table.model_validate(shot["table"])
            states.append(({true.id: true for true in truth.models}, game.table, by_true_id(game.table, truth)))
        return states, len(game.log.states())


def armies(folder):
    """Nine states, with a whole army moving from one to the next."""

    def apart_in(one, other):
        return math.dist((one.x_in, one.y_in), (other.x_in, other.y_in))

    for seed, kind in ARMIES:
        states, logged = follow_armies(seed, kind, folder)
        errors = [apart_in(truth[name], model) for truth, _, found in states for name, model in found.items()]
        still, movers, phantoms = [], [], 0
        for (was, _, before), (now, _, after) in pairwise(states):
            for name in before.keys() & after.keys():
                has_moved = apart_in(was[name], now[name]) > 0
                (movers if has_moved else still).append(before[name].id == after[name].id)
                phantoms += not has_moved and apart_in(before[name], after[name]) > 0.15
        recall = len(errors) / sum(len(truth) for truth, _, _ in states)
        precision = len(errors) / sum(len(table.models) for _, table, _ in states)
        print(
            f"{kind} {seed}: {logged} states, recall {recall:.3f}, precision {precision:.3f}, ids kept by the still "
            f"{np.mean(still):.3f} and by movers {np.mean(movers):.3f}, {phantoms} phantom moves, "
            f"p95 {np.quantile(errors, 0.95):.3f} in",
            flush=True,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (live, video, long, armies)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="live, video, long or armies. The default is all.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().parts or parts:
            parts[name](Path(scratch))
