"""The outline of whatever stands out from the mat at a tapped point."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from pydantic import Field

from ..calibration.calibration import Calibration
from ..core.arrays import Floats, Mask, Pixels
from ..core.records import Record
from ..core.refusal import Refusal
from ..core.table import Model, Point
from .following.plan import Plan
from .photos import Photo

REACH_IN = 11.0
"""No piece is looked for further than this from the tap."""
FINGER_IN = 0.25
MAT_COLOURS, LEAST_MAT_SHARE = 5, 0.08
UNLIKE_MAT = 3.5
"""In standard deviations of the nearest of the mat's colours."""
LIGHT_IN = 14.0
JOINED_IN, THINNEST_IN = 0.7, 0.25
LEAST_AREA_IN2 = 0.5
SIMPLER_IN, EDGE_ERROR_IN = 0.15, 0.3
USUAL_HEIGHT_IN = 1.0
NOTHING_THERE = "Nothing stands out from the mat there. Tap another part of the piece, or draw its outline."


class Outline(Record):
    outline_in: tuple[Point, ...]
    error_in: float = Field(description="A rough guide. It is larger when a slanted photo shows a piece of no height.")


def outline_at(
    photo: Photo, calibration: Calibration, at_in: Point, models: Sequence[Model] = (), height_in: float | None = None
) -> Outline:
    """A tall piece hides the mat behind it. Given its `height_in`, that part is left out."""
    plan = Plan.of(photo.pixels, calibration)
    tap = np.rint(plan.view.to_photo(at_in)).astype(int)
    usable = plan.shows & plan.on_mat
    if not (plan.view.sees(at_in, 1) and usable[tap[1], tap[0]]):
        raise Refusal("That point is off the mat, or the photo does not show it. Draw the outline by hand.")
    usable &= ~plan.figures(models)
    colours = _evenly_lit(plan, usable)
    low = np.maximum(0, tap - round(REACH_IN * plan.px_per_in))
    window = np.s_[low[1] : 2 * tap[1] - low[1] + 1, low[0] : 2 * tap[0] - low[0] + 1]
    window = tuple(
        slice(start, middle + round(REACH_IN * plan.px_per_in))
        for start, middle in zip(low[::-1], tap[::-1], strict=True)
    )
    is_odd = _unlike_mat(colours[window], colours[usable]) > UNLIKE_MAT
    piece = _piece(plan, colours[window], is_odd & usable[window], usable[window], tap - low)
    contour = max(
        cv2.findContours(piece.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea
    )
    seen = shapely.Polygon(plan.view.to_table(contour.reshape(-1, 2) + low)).buffer(0.5 / plan.px_per_in)
    return _footprint(seen, calibration, height_in)


def _evenly_lit(plan: Plan, usable: Mask) -> Pixels:
    """Lab, with the broad changes of brightness across the table taken out."""
    lab = cv2.cvtColor(cv2.medianBlur(plan.pixels, 3), cv2.COLOR_RGB2LAB)
    usual = np.median(lab[..., 0][usable]) if usable.any() else 0
    step = round(plan.px_per_in / 2) or 1
    coarse = np.where(usable, lab[..., 0], usual).astype(np.uint8)[::step, ::step]
    light = cv2.medianBlur(np.ascontiguousarray(coarse), round(2 * LIGHT_IN) | 1)
    light = cv2.resize(cv2.blur(light, (9, 9)), usable.shape[::-1])
    lab[..., 0] = np.clip(lab[..., 0] * ((usual + 1) / (light + 1.0)), 0, 255)
    return lab


def _unlike_mat(colours: Pixels, on_mat: Pixels) -> Floats:
    """The mat's colours are the clusters that cover much of it."""
    samples = on_mat[:: max(1, len(on_mat) // 5000)].astype(np.float32)
    if len(samples) < 100:
        raise Refusal(NOTHING_THERE)
    core = samples
    for _ in range(6):
        distances = _deviations(samples, core)
        core = samples[distances < max(np.quantile(distances, 0.6), 0) * 1.35]
    return _deviations(colours.astype(np.float32), core)


def _deviations(colours: Floats, samples: Floats) -> Floats:
    whitened = (colours - np.median(samples, axis=0)) @ np.linalg.cholesky(np.linalg.inv(np.cov(samples.T) + np.eye(3)))
    return np.asarray(np.linalg.norm(whitened, axis=-1))


def _piece(plan: Plan, colours: Pixels, is_odd: Mask, usable: Mask, tap: Floats) -> Mask:
    """GrabCut, begun from the patch of odd colour under the finger."""
    finger = cv2.circle(np.zeros(usable.shape, np.uint8), tap.tolist(), round(FINGER_IN * plan.px_per_in), 1, -1) > 0
    patch = _part_at(plan, is_odd, finger)
    labels = np.where(patch & is_odd, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    labels[cv2.dilate(patch.view(np.uint8), plan.square(3.0)) == 0] = cv2.GC_BGD
    labels[finger & is_odd] = cv2.GC_FGD
    if not (labels % 2 == 0).sum() > 100:
        raise Refusal(NOTHING_THERE)
    cv2.grabCut(colours, labels, None, None, None, 2, cv2.GC_INIT_WITH_MASK)
    return _part_at(plan, (labels % 2 == 1) & usable, finger)


def _part_at(plan: Plan, mask: Mask, finger: Mask) -> Mask:
    """The connected part under the finger, once specks are dropped, and gaps and holes filled."""
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, plan.square(THINNEST_IN))
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, plan.square(JOINED_IN))
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        part = cv2.drawContours(np.zeros_like(solid), [contour], 0, 1, -1) > 0
        if (part & finger).any() and cv2.contourArea(contour) >= LEAST_AREA_IN2 * plan.px_per_in**2:
            return part
    raise Refusal(NOTHING_THERE)


def _footprint(seen: shapely.Polygon, calibration: Calibration, height_in: float | None) -> Outline:
    """The top shows enlarged about the point below the lens. The foot lies within both it and the top put back."""
    eye_in, middle = calibration.camera.eye_in, np.array(seen.centroid.coords[0])
    if height_in:
        shrink = max(0.2, 1 - height_in / eye_in[2])
        foot = seen & shapely.transform(seen, lambda points: eye_in[:2] + (points - eye_in[:2]) * shrink)
        largest = max(shapely.get_parts(foot), key=shapely.area, default=foot)
        seen = largest if largest.area >= LEAST_AREA_IN2 else seen
    lean_in = USUAL_HEIGHT_IN * np.linalg.norm(middle - eye_in[:2]) / eye_in[2] if height_in is None else 0.0
    ring = shapely.orient_polygons(seen.simplify(SIMPLER_IN)).exterior.coords[:-1]
    error_in = float(np.linalg.norm([EDGE_ERROR_IN, lean_in, calibration.error_in(middle)]))
    return Outline(outline_in=np.round(ring, 2).tolist(), error_in=round(error_in, 2))
