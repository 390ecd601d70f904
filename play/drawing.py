"""Draw a table, and answers about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.shapes import Shape
from ..core.table import Table
from ..overlays.overlay import Overlay
from ..overlays.views import draw_on_map, draw_on_photo
from ..rules_adapter import Answer

if TYPE_CHECKING:  # a map needs none of the scanner's imports
    from .scanning import Scan


def draw(subject: "Scan | Table", *answers: Answer) -> Overlay:
    """A scan is drawn on its photo, and a table on a map."""
    return draw_shapes(subject, [shape for answer in answers for shape in answer.overlay])


def draw_shapes(subject: "Scan | Table", shapes: Sequence[Shape]) -> Overlay:
    if isinstance(subject, Table):
        return draw_on_map(subject, shapes)
    return draw_on_photo(subject.table, shapes, subject.calibration.camera, subject.photo.pixels)
