"""Stand-ins for the networks, whose faults are known."""

import numpy as np

from tapeless.calibration.camera import Camera
from tapeless.core.bases import Rect, Round, outline_in
from tapeless.models.detections import Detections
from tapeless.models.detector import open_detector
from tapeless.models.inspector import Findings
from tapeless.models.proposals import FAULTS

CAMERA = Camera.looking_at((10, 10, 0), (10, 9, 40), (1000, 1000), 2000)
PARAMETERS = open_detector("cpu").parameters
BLANK = np.full((1000, 1000, 3), 120, np.uint8)
RAYS = np.column_stack([np.cos(np.arange(16) * np.pi / 8), np.sin(np.arange(16) * np.pi / 8)])
R25, SQUARE = Round(diameter_mm=25), Rect(width_mm=20, depth_mm=20)


def seen(base, x, y, facing_deg=0, score=0.97, size=1.0, kind=None):
    """As the network reports a base: sixteen points at fixed angles."""
    ring = outline_in(base, 0, 0, facing_deg) * size
    sides = np.roll(ring, -1, axis=0) - ring
    normals = sides[:, ::-1] * (1, -1)
    reach = 1 / (RAYS @ (normals / (normals * ring).sum(axis=1, keepdims=True)).T).max(axis=1)
    kinds = np.eye(3)[isinstance(base, Rect) * 1 if kind is None else kind] * score
    rim = RAYS * reach[:, None] + (x, y)
    return Detections(np.array([(x, y)], float), rim[None], kinds[None], np.ones(1), np.full(1, score))


def agreeing(guesses):
    """An inspector that finds no fault, is as sharp as usual, and leaves it open what is a model."""
    nothing = np.zeros((len(guesses), FAULTS))
    return Findings(nothing[:, 0], nothing[:, 0], nothing, 0.03**2 * np.eye(FAULTS) + nothing[..., None])
