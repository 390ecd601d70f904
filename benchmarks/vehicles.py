"""How well a scan finds and measures vehicles with no base, on crowded club tables whose cameras are known.

    python benchmarks/vehicles.py [--tables N] [--seed FIRST]

A scanned hull is a true one's if over a third of it lies there. Its edge is off by as much as a range to it would be,
from each of twelve directions.
"""

import argparse
from collections import defaultdict
from itertools import count, islice

import numpy as np
import shapely
from terrain import known_view

from tapeless.core.bases import outline_in
from tapeless.datasets.club_tables import lay_out_club_table
from tapeless.datasets.photography import photograph
from tapeless.vision.scan import scan

ANGLES = np.radians(np.arange(0, 360, 30))
WAYS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def shape_of(model):
    return shapely.Polygon(outline_in(model.base, model.x_in, model.y_in, model.facing_deg or 0))


def reaches_in(model):
    return (np.array(shape_of(model).exterior.coords) @ WAYS).max(axis=0)


def count_hulls(tally, table, truth, camera):
    hulls = [model for model in table.models if model.footing.size_mm is None]
    tally["hulls where no model is"] += [
        not any(shape_of(hull).intersects(shape_of(true)) for true in truth.models) for hull in hulls
    ]
    for true in truth.models:
        if not true.traits.get("baseless") or true.traits["hidden"] or not camera.sees((true.x_in, true.y_in)):
            continue
        parts = [hull for hull in hulls if (shape_of(hull) & shape_of(true)).area > shape_of(hull).area / 3]
        tally["found"].append(bool(parts))
        tally["taken for two"].append(len(parts) > 1)
        for part in parts:
            off_in = abs(reaches_in(part) - reaches_in(true))
            shares = off_in * 25.4 / max(true.base.width_mm, true.base.depth_mm)
            tally["median: edge off, in lengths"] += [*shares]
            tally["edge within a tenth of a length"] += [*(shares < 0.1)]
            tally["stated error holds"] += [*(off_in <= part.error_in)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    arguments, tally = parser.parse_args(), defaultdict(list)
    laid_out = (lay_out_club_table(f"vehicles {seed}") for seed in count(arguments.seed))
    wanted = (each for each in laid_out if any(model.category == "vehicle" for model in each[0].models))
    for scene, camera in islice(wanted, arguments.tables):
        shot = photograph(scene, camera, samples=2)
        count_hulls(tally, scan([known_view(shot, scene.mat)]), shot.table, camera)
    for figure, values in tally.items():
        print(f"{figure:34}{(np.median if figure.startswith('median') else np.mean)(values):7.3f} of {len(values)}")


if __name__ == "__main__":
    main()
