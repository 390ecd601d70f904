"""What the bases say about the scan itself: a wrong mat, a model off the ground, a view too coarse."""

import math
from collections.abc import Sequence

import numpy as np

from ..calibration.calibration import Calibration, grid_in
from ..calibration.camera import Camera
from ..core.bases import Base, Rect, Round
from ..core.refusal import Refusal
from ..core.table import Mat
from ..models.guesses import Guesses
from .footprints import Footprint, centres_in

CLEAR_SCORE = 0.8
ENOUGH_BASES = 6
MOST_SQUASH, MOST_MISSIZE = 0.04, 0.15
FROM_ABOVE = math.tan(math.radians(50))
"""From a lower view the network itself draws bases out of round, by up to a tenth."""
IMPOSSIBLE_MM, USUAL_MM = 17.5, (20.5, 38.0)
"""Limits on the smaller bases of a table. A 20 mm square measures about 22."""
ODD_SIZE = 0.09
"""One clear outline is within this share of its unit's size about 99 times in 100."""
COARSE_PX_PER_IN, TOO_COARSE_PX_PER_IN = 24, 14
LOW_LEAN_DEG = 65


def check_mat(footprints: Sequence[Footprint], camera: Camera, mat: Mat | None, in_play: Sequence[Base]) -> list[str]:
    """Refuses a mat's size that the bases contradict, and returns advice where they only cast doubt on it.

    An outline cannot tell a mat from a larger one of its shape, nor, with no focal length, always tell its shape.
    With no `mat`, it is the calibration's own scale that is checked.
    """
    clear = [f for f in footprints if f.seen.score > CLEAR_SCORE and not f.is_hull]
    if len(clear) < ENOUGH_BASES:
        return []
    if mat is None:
        subject, check = (
            "As measured, the bases",
            "Check the sizes given, or lay the card from `tapeless markers` in view.",
        )
    else:
        subject = f"On a mat of {mat.width_in:.0f} x {mat.depth_in:.0f} inches, the bases"
        check = "Check the mat's size, and that its outline was found and not the table's."
    squash, most_squash = _squash(clear, camera)
    squashed = f"{subject} are {math.expm1(squash):.0%} out of round. {check} A shaken photo does this too."
    if squash > most_squash:
        raise Refusal(squashed)
    if in_play and np.mean([abs(f.oversize - 1) > MOST_MISSIZE for f in clear]) > 0.7:
        raise Refusal(f"{subject} are mostly none of the sizes named. {check}")
    advice = [squashed] if squash > 0.7 * most_squash else []
    if mat is not None and not in_play:
        small_mm = float(np.quantile([f.as_round.depth_mm for f in clear], 0.25))
        sized = f"{subject} are about {small_mm:.0f} mm and up. {check} If it is right, name them with --bases."
        if small_mm < IMPOSSIBLE_MM:
            raise Refusal(sized)
        if not USUAL_MM[0] < small_mm < USUAL_MM[1]:
            advice.append(sized)
    return advice


def _squash(footprints: Sequence[Footprint], camera: Camera) -> tuple[float, float]:
    """By what share round and square bases are drawn out along x or y, and the most that chance explains."""
    rims = np.array([footprint.seen.rim for footprint in footprints])  # the inspector expects bases to be true
    shapes = Guesses.around(centres_in(footprints), rims, np.zeros(len(rims), bool))
    drawn_out = np.log(shapes.halves_in[:, 0] / shapes.halves_in[:, 1])
    even = (drawn_out < 0.3) & (np.hypot(*(shapes.centres_in - camera.eye_in[:2]).T) < FROM_ABOVE * camera.eye_in[2])
    if even.sum() < ENOUGH_BASES:
        return 0.0, MOST_SQUASH
    squares = float(np.array([isinstance(f.base, Rect) for f in footprints])[even].mean())  # their outlines are looser
    along_x = float(np.median((drawn_out * np.cos(2 * shapes.angles))[even]))
    return abs(along_x), MOST_SQUASH * (1 + squares / 2) + 0.1 / math.sqrt(even.sum())


def flag_odd_sizes(unit: Sequence[Footprint], camera: Camera) -> None:
    """A base on a roof is nearer the lens: it looks large for its unit, and further away than it is."""
    clear = [footprint for footprint in unit if footprint.seen.score > CLEAR_SCORE and not footprint.is_hull]
    if len(clear) < 3:
        return
    usual = float(np.median([footprint.oversize for footprint in clear]))
    for footprint in clear:
        ratio = footprint.oversize / usual
        if abs(ratio - 1) > ODD_SIZE * (1 if isinstance(footprint.base, Round) else 1.5):
            footprint.doubts.add("raised" if ratio > 1 else "size")
            reach_in = float(np.hypot(*(footprint.centre_in - camera.eye_in[:2])))
            lever_in = reach_in if ratio > 1 else float(footprint.sides_in.max())
            footprint.sigma_in = math.hypot(footprint.sigma_in, lever_in * abs(1 - 1 / ratio) / 2)


def view_advice(calibration: Calibration, footprints: Sequence[Footprint]) -> list[str]:
    camera, grid = calibration.camera, grid_in(calibration.mat, 9)[1:-1, 1:-1].reshape(-1, 2)
    seen = camera.sees(grid)
    advice = (
        []
        if seen.all() or calibration.adrift
        else ["Part of the mat is outside the photo. Models there are not on this table."]
    )
    if seen.any():
        px_per_in = np.sqrt(camera.px_per_in(grid[seen]).prod(axis=1))
        if (coarse := px_per_in < COARSE_PX_PER_IN).mean() > 0.15:
            where = "the mat" if coarse.mean() > 0.85 else "the far part of the mat"
            effect = (
                "many models will be missed" if px_per_in.min() < TOO_COARSE_PX_PER_IN else "small bases may be missed"
            )
            advice.append(
                f"The view of {where} is too coarse, down to {px_per_in.min():.0f} pixels an inch where "
                f"{COARSE_PX_PER_IN} are needed: {effect}. "
                "Use more pixels, or fill the photo with the mat from higher up."
            )
        if np.hypot(*(grid[seen] - camera.eye_in[:2]).T).max() > camera.eye_in[2] * math.tan(
            math.radians(LOW_LEAN_DEG)
        ):
            advice.append("The view is low, so models hide the bases behind them. Hold the camera higher.")
    if not footprints:
        advice.append("No model was found. If there are some, check the mat's size, and that the photo is sharp.")
    return advice
