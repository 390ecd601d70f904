"""Paint marks as pixels."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw

from ..core.arrays import Floats, Ints, Pixels
from ..core.refusal import Refusal
from .lettering import font_for
from .marks import CASING, DASH, GAP, HALO, INK, Fill, Mark, Stroke, Text

FRACTION_BITS = 4
"""OpenCV takes coordinates in fixed point."""
WEBP_SIDE_PX = 16383
_OPTIONS = {
    "jpeg": {"quality": 90, "subsampling": 0},
    "png": {"compress_level": 2},
    "webp": {"quality": 88, "method": 2},
}


def paint(size_px: tuple[int, int], marks: Sequence[Mark], photo: Pixels | None) -> Image.Image:
    pixels = np.full((size_px[1], size_px[0], 3), ImageColor.getrgb(INK), np.uint8) if photo is None else photo.copy()
    for mark in marks:
        if isinstance(mark, Stroke):
            _stroke(pixels, mark)
        elif isinstance(mark, Fill):
            _fill(pixels, mark)
    image = Image.fromarray(pixels)
    pen = ImageDraw.Draw(image)
    for mark in marks:
        if isinstance(mark, Text):
            _write(pen, mark)
    return image


def compressed(image: Image.Image, format: str) -> bytes:
    if format == "webp" and max(image.size) > WEBP_SIDE_PX:
        raise Refusal(f"A WebP is at most {WEBP_SIDE_PX} pixels wide or high. Use JPEG or PNG.")
    file = io.BytesIO()
    image.save(file, format, **_OPTIONS[format])
    return file.getvalue()


def _stroke(pixels: Pixels, stroke: Stroke) -> None:
    runs = [_fixed(run) for run in (_dashes(stroke) if stroke.dashed else [stroke.points_px])]
    inner = _thickness(stroke.width_px)
    casing = [(INK, max(inner + 1, _thickness(stroke.width_px * CASING)))] if stroke.cased else []
    for colour, thickness in [*casing, (stroke.colour, inner)]:
        cv2.polylines(pixels, runs, False, ImageColor.getrgb(colour), thickness, cv2.LINE_AA, FRACTION_BITS)


def _thickness(width_px: float) -> int:
    """OpenCV rounds a thickness up to an even number, and then draws a pixel wider."""
    return max(1, 2 * round((width_px - 0.7) / 2))


def _dashes(stroke: Stroke) -> list[Floats]:
    points, dash_px = stroke.points_px, DASH * stroke.width_px
    along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    stops = np.arange(0, along[-1], (DASH + GAP) * stroke.width_px)[:, None] + np.linspace(0, dash_px, 4)
    return list(np.stack([np.interp(stops, along, points[:, axis]) for axis in (0, 1)], axis=-1))


def _fill(pixels: Pixels, fill: Fill) -> None:
    corners = np.vstack(fill.rings_px)
    left, top = np.maximum(0, corners.min(0) - 2).astype(int)
    right, bottom = np.maximum(0, corners.max(0) + 3).astype(int)
    patch = pixels[top:bottom, left:right]
    if patch.size:
        filled, rings = patch.copy(), [_fixed(ring - (left, top)) for ring in fill.rings_px]
        cv2.fillPoly(filled, rings, ImageColor.getrgb(fill.colour), cv2.LINE_AA, FRACTION_BITS)
        patch[:] = cv2.addWeighted(filled, fill.opacity, patch, 1 - fill.opacity, 0)


def _write(pen: ImageDraw.ImageDraw, text: Text) -> None:
    font, edge_px = font_for(text.text, text.size_px), max(1, round(HALO * text.size_px))
    if text.plate_px is None:
        pen.text(text.centre_px, text.text, text.colour, font, "mm", stroke_width=edge_px, stroke_fill=INK)
        return
    (x, y), (width, height) = text.centre_px, text.plate_px
    box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    pen.rounded_rectangle(box, height / 4, text.colour, INK, max(1, edge_px // 2))
    pen.text(text.centre_px, text.text, INK, font, "mm")


def _fixed(points_px: Floats) -> Ints:
    fixed: Ints = np.rint(points_px * 2**FRACTION_BITS).astype(np.int32)
    return fixed
