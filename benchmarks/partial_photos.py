"""How exact each way of calibrating a partial photo is, on rendered tables with known truth.

python benchmarks/partial_photos.py [--count 24] [--seed 0] [--realistic] [--jobs 1]

Each table has clear edges and corner cards. It is photographed whole; then an army moves, the drop card is laid, and it
is photographed close up, and in three overlapping parts. "Camera" is the calibration alone, at points spread over the
view. "Scanned" is end to end, at the models found. The exit status is 1 if a target is missed.
"""

import argparse
import cmath
import math
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from tapeless.calibration.calibration import grid_in
from tapeless.calibration.evidence.outline import fit_outline
from tapeless.calibration.known_mat import KnownMat
from tapeless.calibration.lens import Optics
from tapeless.calibration.locate import locate
from tapeless.calibration.multiview.mosaic import from_overlaps
from tapeless.calibration.multiview.stitching import Picture
from tapeless.calibration.printing.cards import CORNER_CARDS, DROP_CARD, UNIT_SQUARE
from tapeless.capture.photos import decode_photo
from tapeless.core.refusal import Refusal
from tapeless.core.table import Mat
from tapeless.datasets.clutter import lay_picture
from tapeless.datasets.games import advance_army
from tapeless.datasets.photography import jpeg_bytes, photograph
from tapeless.datasets.rigs import RIGS, close_up, whole_view
from tapeless.datasets.tables import empty_table, furnish
from tapeless.play.setup import Setup
from tapeless.vision.detection.finder import Finder
from tapeless.vision.scan import scan

MAT = Mat(width_in=44, depth_in=30)
SPAN_IN, TARGET_IN, LEAST_HELD, AS_EXACT = 12, 0.04, 0.92, 1.15
FOUND_IN = 0.4
TAP_SIGMA_PX = 6


def shoot(scene, camera, is_phone=True):
    """A JPEG, whose focal length a phone records to within 2%."""
    if is_phone:
        camera = replace(camera, bend=(scene.chance.uniform(0, 0.01), 0))
    shot = photograph(scene, camera, samples=4)
    focal_px = camera.focal_px * (1 + scene.chance.within(0.02)) if is_phone else None
    return shot, replace(decode_photo(jpeg_bytes(shot.pixels, 85), "A render"), focal_px=focal_px)


def calibrated(setup, photo):
    return locate(photo, Finder(photo), setup).calibration


def as_complex(points):
    return np.reshape(points, (-1, 2)) @ (1, 1j)


def frame_of(calibration, shot, card_in):
    """Takes the calibration's places to the truth's. One that is adrift is pinned by the card."""
    if not calibration.has_own_frame:
        return as_complex
    truth = card_in + 3 * (UNIT_SQUARE - 0.5)
    ours, truth = as_complex(calibration.camera.to_table(shot.camera.to_photo(truth))), as_complex(truth)
    turn = cmath.exp(1j * cmath.phase(np.vdot(ours - ours.mean(), truth - truth.mean())))
    return lambda points: (as_complex(points) - ours.mean()) * turn + truth.mean()


def compared(ours, truth, stated_in):
    first, second = np.triu_indices(len(ours), 1)
    apart = abs(truth[first] - truth[second])
    distances = abs(abs(ours[first] - ours[second]) - apart)[apart <= SPAN_IN]
    return {"place": abs(ours - truth), "stated": stated_in, "distance": distances}


def measured(calibration, shot, photo, card_in=None):
    """With `card_in`, only what is within `SPAN_IN` of it counts: that is the dispute."""
    to_truth = frame_of(calibration, shot, card_in)

    def counts(points):
        return shot.camera.sees(points, 20) & (card_in is None or np.linalg.norm(points - card_in, axis=1) <= SPAN_IN)

    grid = grid_in(MAT, 26)[1:-1, 1:-1].reshape(-1, 2)
    grid = grid[counts(grid)]
    places = calibration.camera.to_table(shot.camera.to_photo(grid))
    yield "camera", compared(to_truth(places), as_complex(grid), calibration.error_in(places))

    models = scan([(Finder(photo), calibration)]).models
    found = to_truth([(model.x_in, model.y_in) for model in models])
    truth = np.array([(model.x_in, model.y_in) for model in shot.table.models if model.z_in < 0.2])
    truth = as_complex(truth[counts(truth)])
    if len(found) and len(truth):
        nearest = abs(truth[:, None] - found).argmin(axis=1)
        hit = abs(truth - found[nearest]) < FOUND_IN
        stated_in = np.array([model.error_in for model in models])
        yield "scanned", compared(found[nearest[hit]], truth[hit], stated_in[nearest[hit]])


def one_table(seed, realistic):
    scene = empty_table(f"partial {seed}", MAT, realistic)
    chance, card_in = scene.chance, np.array([22 + scene.chance.within(9), 15 + scene.chance.within(5)])
    for card, corner in zip(CORNER_CARDS, UNIT_SQUARE * (MAT.width_in, MAT.depth_in), strict=True):
        turn_deg = chance.within(2)
        middle = as_complex(np.divide(card.size_in, 2) - card.tip_in)[0] * cmath.exp(1j * math.radians(turn_deg))
        lay_picture(scene, card.picture(), np.add(corner, (middle.real, middle.imag)), card.size_in[0], turn_deg)
    card_deg = chance.uniform(0, 360)
    drop_card = lay_picture(scene, DROP_CARD.picture(), card_in, DROP_CARD.size_in[0], card_deg)
    furnish(scene, 60)
    scene.props.remove(drop_card)
    whole, whole_photo = shoot(scene, whole_view(chance, RIGS["webcam"], MAT), is_phone=False)
    scene.add(drop_card)
    advance_army(scene, "red")
    aim = card_in + np.array([chance.within(3), chance.within(3)])
    close, photo = shoot(scene, close_up(aim, chance.uniform(15, 24), chance.uniform(5, 40), chance.uniform(0, 360)))
    spots = [((12, 11), 0), ((32, 11), 0), ((22, 20), 180)]
    parts = [shoot(scene, close_up(at, 29, chance.uniform(25, 40), side, (1600, 1200))) for at, side in spots]

    corners = as_complex((UNIT_SQUARE - 0.5) * DROP_CARD.size_in) * cmath.exp(1j * math.radians(card_deg))
    taps = close.camera.to_photo(card_in + np.column_stack([corners.real, corners.imag]))
    taps += np.random.default_rng(seed).normal(0, TAP_SIGMA_PX, taps.shape)
    by_edges = fit_outline(whole_photo.pixels, Optics.of(whole_photo.pixels), MAT, whole.corners_px).calibration()
    known = KnownMat.from_bytes(KnownMat.of(whole_photo.pixels, by_edges).to_bytes())
    pictures = [Picture(part.pixels, Optics.of(part.pixels, part.focal_px)) for _, part in parts]
    tapped = Setup(corners_px=taps, rectangle_in=DROP_CARD.size_in)
    methods = {
        "edges": (lambda: by_edges, whole, whole_photo),
        "corner cards": (lambda: calibrated(Setup(mat=MAT), whole_photo), whole, whole_photo),
        "known mat": (lambda: calibrated(Setup(known_mat=known), photo), close, photo, card_in),
        "card": (lambda: calibrated(Setup(), photo), close, photo, card_in),
        "rectangle": (lambda: calibrated(tapped, photo), close, photo, card_in),
        "overlapping photos": (lambda: from_overlaps(pictures, MAT)[1], *parts[1]),
    }
    results = []
    for name, (method, *subject) in methods.items():
        try:
            if not (calibration := method()).method.endswith(name):
                raise Refusal(f"It fell back on {calibration.method}.")
            results += [((name, level), figures) for level, figures in measured(calibration, *subject)]
        except Refusal as refusal:
            print(f"table {seed}, {name}: {refusal}", file=sys.stderr)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in (("--count", 24), ("--seed", 0), ("--jobs", 1)):
        parser.add_argument(name, type=int, default=default)
    parser.add_argument("--realistic", action="store_true", help="club light, dark paint, hills and clutter")
    options, rows = parser.parse_args(), defaultdict(list)
    with ProcessPoolExecutor(options.jobs) as pool:
        seeds = range(options.seed, options.seed + options.count)
        for results in pool.map(partial(one_table, realistic=options.realistic), seeds):
            for key, figures in results:
                rows[key].append(figures)

    print("| method | measured | tables | place, 95% | distance, 95% | stated, median | held |\n" + "| --- " * 7 + "|")
    misses, distance_in = [], {}
    for (name, level), tables in rows.items():
        place, stated, distance = (np.concatenate([table[key] for table in tables]) for key in tables[0])
        held, distance_in[name, level] = np.mean(place <= stated), np.percentile(distance, 95)
        figures = f"{np.percentile(place, 95):.3f} | {distance_in[name, level]:.3f} | {np.median(stated):.3f}"
        print(f"| {name} | {level} | {len(tables)} | {figures} | {held:.1%} |")
        misses += [f"{name}, {level}: the stated error held {held:.1%}"] * bool(held < LEAST_HELD)
    as_edges = AS_EXACT * distance_in["edges", "scanned"]
    for name, limit_in in (("known mat", TARGET_IN), ("card", TARGET_IN), ("corner cards", as_edges)):
        if not distance_in.get((name, "scanned"), math.inf) <= limit_in:
            misses.append(f"{name}: distances are not within {limit_in:.3f} in")
    for miss in misses:
        print(f"Missed: {miss}")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
