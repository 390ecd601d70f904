"""The bands that a flickering lamp lays across a rolling shutter's frames. They lie elsewhere in each frame."""

from functools import lru_cache

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...calibration.mesh import Mesh
from ...core.arrays import Floats, Mask
from ..top_view import TopView

LINES, SAMPLES, LEAST_SAMPLES = 400, 64, 12
"""Of the frame's rows or columns, and along each."""
MESH_PX = 8


def _bands_in(change: Floats, known: Mask) -> Floats:
    """(rows, channels): what each row of a difference of logarithms (rows, columns, channels) has all along it.

    It sums the interquartile mean of the steps from row to row. So smooth light adds only a smooth drift, and a line
    of troops, whose steps go both ways, adds nothing.
    """
    steps, both = np.diff(change, axis=0), known[1:] & known[:-1]
    steps, counts = np.sort(np.where(both[..., None], steps, np.inf), axis=1), both.sum(axis=1, keepdims=True)
    ranks = np.arange(steps.shape[1])
    middle = ((ranks >= counts // 4) & (ranks < counts - counts // 4) & (counts >= LEAST_SAMPLES))[..., None]
    means = np.where(middle, steps, 0).sum(axis=1) / np.maximum(middle.sum(axis=1), 1)
    bands = np.pad(means.cumsum(axis=0), ((1, 0), (0, 0)))
    return np.asarray(bands - bands.mean(axis=0), np.float32)


def bands_from_above(change: Floats, known: Mask, top: TopView) -> Floats:
    """For each pixel of two top views' difference of logarithms. An upright photo may have them along its columns."""
    bands = np.zeros_like(change)
    for axis in (0, 1):
        samples, lines = _lines_of(top.camera, top.view, axis)
        is_known = cv2.remap(known.astype(np.float32), samples, None, cv2.INTER_LINEAR) > 0.99
        found = _bands_in(np.asarray(cv2.remap(change, samples, None, cv2.INTER_LINEAR), np.float32), is_known)
        bands += cv2.remap(found[None], lines, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return bands


@lru_cache(maxsize=2)
def _lines_of(camera: Camera, view: Camera, axis: int) -> tuple[Floats, Floats]:
    """For `cv2.remap`: the top view's pixels along each line of the frame, and the line of each of its pixels."""
    along, across = (np.linspace(0, camera.size_px[a] - 1, n) for a, n in ((1 - axis, SAMPLES), (axis, LINES)))
    in_frame = np.stack(np.meshgrid(along, across)[:: 1 if axis else -1], axis=-1)
    samples = np.nan_to_num(view.to_photo(camera.to_table(in_frame)), nan=-1).clip(-1, 10_000)
    mesh = Mesh(view.size_px, MESH_PX)
    lines = camera.to_photo(view.to_table(mesh.nodes_px))[..., axis] * (LINES - 1) / across[-1]
    lines = mesh.spread(np.nan_to_num(lines).clip(-LINES, 2 * LINES))
    return samples.astype(np.float32), np.dstack([lines, np.zeros_like(lines)]).astype(np.float32)
