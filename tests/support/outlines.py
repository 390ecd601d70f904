"""Bases' outlines with known faults, in place of the networks'."""

import numpy as np

from tapeless.calibration.evidence.bases import RECT, ROUND, BaseOutlines
from tapeless.core.bases import parse_bases

SIGMA = 0.012


def outlines_of(camera, sizes, places_in, seed=0):
    """The `sizes` take turns. Each outline is its ends in pixels and its kind, and is a little out of shape."""
    random, outlines = np.random.default_rng(seed), []
    bases = [base for size in sizes.split(",") for base in parse_bases(size)]  # a whole list loses its repeats
    for number, place in enumerate(places_in):
        base = bases[number % len(bases)]
        turn = np.linalg.qr(random.normal(size=(2, 2)))[0]
        halves = np.diag([base.width_mm, base.depth_mm]) / 50.8 @ turn @ random.normal(np.eye(2), SIGMA)
        ends_px = camera.to_photo(place + halves[:, None] * [[-1], [1]])
        outlines.append((ends_px, RECT if base.shape == "rect" else ROUND))
    return outlines


class Given:
    """A `BaseFinder` that finds the outlines that it is given. `first_score` is of the first of them."""

    def __init__(self, outlines=(), first_score=0.99):
        ends, kinds = np.reshape([each[0] for each in outlines], (-1, 2, 2, 2)), [each[1] for each in outlines]
        sigmas, scores = np.full(len(kinds), SIGMA), np.where(np.arange(len(kinds)), 0.99, first_score)
        self.outlines = BaseOutlines(ends, np.array(kinds, int), sigmas, sigmas, scores, (0.01, 0.02, 0.005))

    def glance(self):
        return self.outlines

    def search(self, camera, box_in, named):
        pass

    def measure(self, camera):
        return self.outlines

    def off_mat(self, camera, points_in):
        return np.full(points_in.shape[:-1], np.nan)
