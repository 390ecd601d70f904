"""How well a whole game keeps its ids through six handheld photos: from both sides, and two of only part of the table.

    python benchmarks/phone_game.py [SEED...] [--ranked] [--realistic]

Photos are rendered once and kept in the system's temporary folder.
"""

import argparse
import math
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from tapeless.datasets.games import advance, advance_army, remove_models
from tapeless.datasets.photography import photograph
from tapeless.datasets.rigs import RIGS, close_up, whole_view
from tapeless.datasets.tables import lay_out_table
from tapeless.play.game import GameInProgress
from tapeless.play.setup import Setup

PHONE = replace(RIGS["phone"], size_px=(3264, 2448))
SAME_BASE_IN = 0.4


def cameras(scene, first):
    """Plays the game, and gives the camera for each photo. A close-up is of the one unit that has just moved."""
    yield first
    for side, from_deg in (("blue", 180), ("red", 0)):
        advance_army(scene, side)
        yield whole_view(scene.chance, PHONE, scene.mat, from_deg)
        unit = next(unit for unit in scene.units(side) if len(scene.members(unit)) > 4 and advance(scene, unit, (2, 4)))
        remove_models(scene, [scene.members(unit)[-1].id])
        middle = np.mean([(model.x_in, model.y_in) for model in scene.truth().models if model.unit == unit], axis=0)
        yield close_up(tuple(middle), 26, 35, from_deg)
    advance_army(scene, "blue")
    yield whole_view(scene.chance, PHONE, scene.mat, 180)


def by_true_id(table, truth):
    found = {}
    for true in truth.models:
        apart, index = min((math.dist((true.x_in, true.y_in), (m.x_in, m.y_in)), i) for i, m in enumerate(table.models))
        if apart < SAME_BASE_IN:
            found[true.id] = table.models[index]
    return found


def play(seed, ranked, realistic, folder):
    scene, first = lay_out_table(seed, PHONE, ranked, realistic)
    with GameInProgress.create(folder / f"{seed}.db", Setup().given(mat="60x44")) as game:
        for number, camera in enumerate(cameras(scene, first)):
            path = Path(tempfile.gettempdir(), f"tapeless-phone-{seed}-{ranked:d}{realistic:d}-{number}.jpg")
            if not path.exists():
                photograph(scene, camera, number).save(path, with_focal_length=True)
            game.add_photo(path)
            truth = scene.truth()
            found = by_true_id(game.table, truth)
            if not number:
                opening = found
            both = found.keys() & opening.keys()
            same_id = sum(found[name].id == opening[name].id for name in both)
            same_unit = sum(found[name].unit == opening[name].unit for name in both)
            print(
                f"seed {seed}, photo {number + 1}: {len(found)} of {len(truth.models)} in place, "
                f"{len(game.table.models) - len(found)} others; of {len(both)} seen at first, "
                f"{same_id} keep their id and {same_unit} their unit"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", nargs="*", type=int, default=[1])
    parser.add_argument("--ranked", action="store_true")
    parser.add_argument("--realistic", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            play(seed, options.ranked, options.realistic, Path(scratch))
