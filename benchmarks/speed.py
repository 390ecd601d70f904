"""How long a 4K scan takes, and how much memory, beside stock ultralytics with the same weights and photo.

    python benchmarks/speed.py [--device cpu|cuda|mps]

Stock `predict` needs the gpu extra, and is left out without it.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from copy import copy
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tapeless.models.detections import Detections

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import numpy as np

from tapeless.calibration.locate import locate
from tapeless.calibration.reference import Reference
from tapeless.capture.photos import read_photo
from tapeless.datasets.photography import photograph
from tapeless.datasets.tables import lay_out_table
from tapeless.models.detector import SHIPPED_WEIGHTS, open_detector
from tapeless.models.proposals import Proposals
from tapeless.vision.detection.finder import Finder
from tapeless.vision.scan import scan

RUNS = 3
PEAK_MEMORY = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
PEAK_MEMORY += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def report(name, work, warm_up=True):
    seconds = []
    for _ in range(warm_up + RUNS):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{name:50}{statistics.median(seconds[warm_up:]):7.3f} s", flush=True)


def whole_process(photo: Path, device: str) -> None:
    table, questions = photo.with_name("table.json"), photo.with_name("questions.json")
    questions.write_text('[{"ask": "sight", "from": "m1", "to": "m40"}]')
    tapeless = [sys.executable, "-m", "tapeless"]
    scan = [*tapeless, "scan", photo, "--mat", "72x48", "--device", device, "--out", table]
    for command in (scan, [*tapeless, "ask", table, "--questions", questions]):
        report(
            f"`{command[3]}`, as a whole process", lambda c=command: subprocess.run(c, check=True, capture_output=True)
        )
    if sys.platform == "linux":
        peak_kb = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *scan]))
        print(f"{'peak memory of `scan`':50}{peak_kb / 1e6:7.3f} GB")


def stock_predictor(pixels, device):
    """The whole photo at its own size: the network needs that to see 25 mm bases."""
    from tapeless.models.network import build_network

    network = build_network(SHIPPED_WEIGHTS.with_suffix(".safetensors"))

    import torch
    from ultralytics.models.yolo.pose import PosePredictor

    settings = {
        "imgsz": max(pixels.shape),
        "conf": 0.3,
        "device": device,
        "rect": True,
        "save": False,
        "verbose": False,
    }
    predictor, bgr = PosePredictor(overrides=settings), np.ascontiguousarray(pixels[..., ::-1])
    predictor.setup_model(network.eval(), verbose=False)
    torch.set_num_threads(os.cpu_count())
    return lambda: predictor(bgr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    shot = photograph(*lay_out_table(1, "overhead"))
    print(f"A rendered 3840 x 2160 photo of {len(shot.table.models)} models, on {device}. Medians of {RUNS} runs.")
    with tempfile.TemporaryDirectory() as folder:
        shot.save(path := Path(folder, "table.jpg"))
        whole_process(path, device)
        photo = read_photo(path)

    finder = partial(Finder, photo, partial(open_detector, device))
    found, reference = finder(), Reference(mat=shot.table.mat)
    calibration = locate(photo, found, reference).calibration
    camera, box_in = calibration.camera, calibration.box_in
    detections, bare = found.detections(camera, box_in), finder()
    bare.detections(camera, box_in)
    report("locating, with detection", lambda: locate(photo, finder(), reference))
    report("warm scan, calibrated pixels to inches", lambda: scan([(finder(), calibration)]))
    report("  detection", lambda: finder().detections(camera, box_in))

    def segment():
        again = copy(bare)
        again.segment(camera, box_in)
        return again

    report("  scene network", segment)
    found = segment()

    def fit(detections, camera):
        return found.fitter(camera).models(detections, ())

    report("  fitting", lambda: fit(detections, camera))
    shapes = Proposals.around(detections.centres, detections.rims, detections.kinds > 0)
    report("    one pass of the inspector", lambda: found.inspector(camera)(shapes))
    # Ten such tables in a row, under one camera ten times as high. A base costs the same, whatever it shows.
    copies = (detections.mapped(partial(np.add, (reference.mat.width_in * number, 0))) for number in range(10))
    crowd, high = sum(copies, Detections()), replace(camera, eye_in=camera.eye_in * (10, 1, 10))
    report("  fitting ten times the models", lambda: fit(crowd, high), warm_up=False)
    if find_spec("ultralytics"):
        report("stock ultralytics `predict`", stock_predictor(photo.pixels, device))


if __name__ == "__main__":
    main()
