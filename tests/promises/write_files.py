"""Stores one file of every kind with the release that is installed: `python write_files.py FOLDER`.

`format-1` is what 0.1.0, commit e9d7632, wrote. Run this with a release that brings a new format, and keep its folder.
"""

import json
import lzma
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from fastapi.testclient import TestClient

import tapeless
from tapeless.cli.demonstration import MAT, PHOTO
from tapeless.datasets.labels import Example
from tapeless.models.training.augmentation import augmented
from tapeless.models.training.examples import label_rows, stacked
from tapeless.models.training.learner import Learner
from tapeless.models.training.plan import Plan
from tapeless.play.setup import Setup
from tapeless.server.app import create_app

ROUND = {"shape": "round", "diameter_mm": 32}
SQUARE = {"shape": "rect", "width_mm": 20, "depth_mm": 20}
CORRECTIONS = [
    {"do": "edit_unit", "unit": "u1", "name": "Żółwie <b>", "side": "red", "traits": {"cohesion_in": 3}},
    {"do": "add_model", "x_in": 2, "y_in": 28, "base": ROUND, "height_in": 2},
    {"do": "regiment", "files": 2, "ranks": 2, "base": SQUARE, "x_in": 41, "y_in": 2, "name": "Pikes", "side": "red"},
    {"do": "remove", "models": ["m1"], "fate": "casualty"},
    {"do": "remove", "models": ["m2"], "fate": "reserve"},
    {"do": "remove", "models": ["m3"]},
    {"do": "contact", "models": ["m4", "m5"]},
    {"do": "put_terrain", "kind": "forest", "outline_in": [[1, 1], [4, 1], [4, 4]], "height_in": 3},
    {"do": "put_terrain", "kind": "dead_pile", "outline_in": [[0, 20], [1, 20], [1, 24]]},
]


def write_scan(folder):
    scan = tapeless.scan(PHOTO, MAT)
    scan.table.save(folder / "table.json")
    scan.calibration.save(folder / "calibration.json")
    scan.known_mat.save(folder / "known-mat.json")
    camera = scan.calibration.camera
    lens = {name: getattr(camera, name) for name in ("size_px", "focal_px", "centre_px", "bend")}
    tapeless.Lens(**lens, focal_sigma=0.004, bend_sigma=0.002, centre_sigma=0.003).save(folder / "lens.json")


def write_game(folder):
    """A log with every kind of entry, what the release exported from it, and an army."""
    with tempfile.TemporaryDirectory() as data:
        with TestClient(create_app(Setup(), Path(data)), base_url="http://localhost/api/v1") as client:

            def post(route, **body):
                return client.post(route, **body).raise_for_status().json()

            game = post("/games", json={"mat": MAT})["id"]
            post("/games/current/photos", files={"photo": PHOTO.read_bytes()})
            post("/games/current/corrections?by=Ann", json={"corrections": CORRECTIONS})
            post("/games/current/next-turn")
            move = {"do": "move", "models": ["u2"], "by_in": [0, 1]}
            post("/games/current/corrections", json={"corrections": [move], "as_move": True})
            post("/games/current/notes", json={"text": "Roll off."})
            post("/games/current/undo")
            post("/games/current/redo")
            post("/games/current/rulings", json={"question": {"ask": "distance", "from": "u1", "to": "u2"}})
            post("/armies", json={"name": "Reds", "from_game": game, "side": "red"})
            exported = client.get("/games/current/export/game.json").json()
        (folder / "game.json.xz").write_bytes(lzma.compress(json.dumps(exported).encode()))
        shutil.copy(next(Path(data).glob("games/*.db")), folder / "game.db")
        shutil.copy(next(Path(data).glob("armies/*.json")), folder / "army.json")


def write_checkpoint(folder):
    """Each tensor is filled with its mean, so that 45 MB compress to a few kB."""
    learner = Learner.begin(Plan(steps=2, batch=2, side=64, seed=7), "cpu")
    batch = stacked(torch.zeros(2, 64, 64, 3).byte(), [label_rows(Example(np.zeros((64, 64, 3), np.uint8), []))] * 2)
    learner.step(augmented(batch, torch.Generator().manual_seed(0)))
    for state in (learner.network.state_dict(), learner.average.state_dict(), *learner.optimiser.state.values()):
        for tensor in filter(torch.is_floating_point, state.values()):
            tensor.fill_(tensor.mean())
    with tempfile.TemporaryDirectory() as run:
        learner.save(path := Path(run) / "checkpoint.safetensors")
        (folder / f"{path.name}.xz").write_bytes(lzma.compress(path.read_bytes()))


if __name__ == "__main__":
    for write in (write_scan, write_game, write_checkpoint):
        write(Path(sys.argv[1]))
