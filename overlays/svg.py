"""Write marks as SVG. Its coordinates are the picture's pixels."""

import base64
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

import cv2
import numpy as np
from PIL import Image

from ..core.arrays import Floats, Pixels
from .marks import CASING, DASH, GAP, HALO, INK, Fill, Mark, Stroke, Text
from .raster import compressed

PHOTO_SIDE_PX = 2600
"""The photo inside an SVG is reduced to this, to keep the file small."""
TOLERANCE_PX = 0.1
FONTS = "'DejaVu Sans Condensed', Arial, Helvetica, sans-serif"


def to_svg(size_px: tuple[int, int], marks: Sequence[Mark], photo: Pixels | None) -> str:
    """Each model's base is a path whose `data-model` is its id."""
    width, height = size_px
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"-0.5 -0.5 {width} {height}")
    frame = {"x": -0.5, "y": -0.5, "width": width, "height": height}
    if photo is None:
        _add(svg, "rect", fill=INK, **frame)
    else:
        _add(svg, "image", href=_data_url(photo), preserveAspectRatio="none", **frame)
    shapes = _add(svg, "g", fill="none", fill_rule="evenodd", stroke_linecap="round", stroke_linejoin="round")
    words = _add(svg, "g", font_family=FONTS, font_weight="bold", text_anchor="middle", stroke_linejoin="round")
    for mark in marks:
        match mark:
            case Stroke():
                _stroke(shapes, mark)
            case Fill():
                path = "".join(_path(ring) + "Z" for ring in mark.rings_px)
                _add(shapes, "path", d=path, fill=mark.colour, fill_opacity=mark.opacity, data_model=_id(mark))
            case Text():
                _write(words, mark)
    return tostring(svg, encoding="unicode")


def _add(parent: Element, tag: str, **attributes: str | float | None) -> Element:
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        if value is not None:
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 2):g}")
    return element


def _id(fill: Fill) -> str | None:
    """XML has no way to hold a control character."""
    return None if fill.model is None or min(fill.model) < " " or {"\ufffe", "\uffff"} & {*fill.model} else fill.model


def _data_url(photo: Pixels) -> str:
    scale = min(1.0, PHOTO_SIDE_PX / max(photo.shape))
    size = [max(1, round(side * scale)) for side in photo.shape[1::-1]]
    small = Image.fromarray(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))
    return "data:image/jpeg;base64," + base64.b64encode(compressed(small, "jpeg")).decode()


def _path(points_px: Floats) -> str:
    kept = cv2.approxPolyDP(points_px[:-1].astype(np.float32), TOLERANCE_PX, False).reshape(-1, 2)
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in [*kept.tolist(), points_px[-1]])


def _stroke(parent: Element, stroke: Stroke) -> None:
    path, width = _path(stroke.points_px), stroke.width_px
    dashes = f"{DASH * width:.1f} {GAP * width:.1f}" if stroke.dashed else None
    if stroke.cased:
        _add(parent, "path", d=path, stroke=INK, stroke_width=CASING * width, stroke_dasharray=dashes)
    _add(parent, "path", d=path, stroke=stroke.colour, stroke_width=width, stroke_dasharray=dashes)


def _write(parent: Element, text: Text) -> None:
    (x, y), size = text.centre_px, text.size_px
    if text.plate_px is None:
        style = {"fill": text.colour, "stroke": INK, "stroke_width": f"{2 * HALO * size:.1f}", "paint_order": "stroke"}
    else:
        width, height = text.plate_px
        box = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height, "rx": height / 4}
        _add(parent, "rect", fill=text.colour, stroke=INK, stroke_width=HALO * size / 2, **box)
        style = {"fill": INK}
    _add(parent, "text", x=x, y=y, dy="0.35em", font_size=size, **style).text = text.text
