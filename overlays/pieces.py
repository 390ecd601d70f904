"""Draw what stands on a table: terrain, units, bases and their names."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely

from ..core.arrays import Floats
from ..core.bases import outline_in
from ..core.lengths import MM_PER_IN
from ..core.table import Model, Table
from .lettering import one_line, width_px
from .marks import NO_SIDE, PAPER, SIDES, TERRAIN, Fill
from .sheet import Sheet, in_space

UNIT_MARGIN_IN = 0.3
ID_PENS, UNIT_PENS, TERRAIN_PENS = 7.5, 9.5, 8.5
SMALLEST_ID_PX = 9


def draw_pieces(sheet: Sheet, table: Table, tint: float) -> None:
    """`tint` is the opacity of a base: slight on a photo, where the figure should show through."""
    colours = unit_colours(table)
    for piece in table.terrain:
        ring = in_space(piece.outline_in)
        sheet.fill([ring], TERRAIN, 0.25)
        sheet.outline(ring, TERRAIN, 1.0)
    for unit, ring in _unit_outlines_in(table).items():
        sheet.fill([ring], colours[unit], 0.1)
        sheet.line(np.vstack([ring, ring[:1]]), colours[unit], 0.5, cased=False)
    for model in table.doubtful:
        sheet.outline(_base_in(model), NO_SIDE, 0.8, dashed=True)
    for model in table.models:
        colour, base = colours.get(model.unit or "", NO_SIDE), _base_in(model)
        sheet.fill([base], colour, tint, model=model.id)
        sheet.outline(base, colour, 1.0, dashed=bool(model.doubts))
        _draw_front(sheet, model, colour)


def name_models(sheet: Sheet, table: Table) -> None:
    """An id stands on its own base, where it cannot be taken for a neighbour's. With no room there, it is left out."""
    named = [(model, model.id) for model in table.models] + [(model, f"{model.id}?") for model in table.doubtful]
    for model, text in named:
        base_px = sheet.camera.to_photo(_base_in(model))
        size_px = max(SMALLEST_ID_PX, _id_size_px(sheet, base_px, text))
        sheet.lettering.write(text, base_px.mean(0), size_px, PAPER)


def name_units_and_terrain(sheet: Sheet, table: Table) -> None:
    colours, outlines = unit_colours(table), _unit_outlines_in(table)
    for unit in table.units:
        if unit.id in outlines:
            text = " \u00b7 ".join(filter(None, [unit.id, unit.name, unit.side]))
            sheet.label(text, _just_above_px(sheet, outlines[unit.id], UNIT_PENS), colours[unit.id], UNIT_PENS)
    for piece in table.terrain:
        inside = shapely.make_valid(shapely.Polygon(piece.outline_in)).representative_point()
        sheet.label(piece.id, sheet.camera.to_photo([inside.x, inside.y]), TERRAIN, TERRAIN_PENS)


def unit_colours(table: Table) -> dict[str, str]:
    """By unit id. A side named after a colour gets that colour, and the others share out the rest."""
    sides = sorted({unit.side.casefold() for unit in table.units if unit.side})
    spare = itertools.cycle([colour for name, colour in SIDES.items() if name not in sides] or [NO_SIDE])
    colours = {side: SIDES.get(side) or next(spare) for side in sides}
    return {unit.id: colours[unit.side.casefold()] if unit.side else NO_SIDE for unit in table.units}


def _base_in(model: Model) -> Floats:
    return in_space(outline_in(model.base, model.x_in, model.y_in, model.facing_deg, points=32), model.z_in)


def _unit_outlines_in(table: Table) -> dict[str, Floats]:
    members: defaultdict[str, list[Model]] = defaultdict(list)
    for model in table.models:
        if model.unit is not None:
            members[model.unit].append(model)
    return {unit: _around_in(models) for unit, models in members.items()}


def _around_in(models: Sequence[Model]) -> Floats:
    hull = shapely.LineString(np.vstack([_base_in(model)[:, :2] for model in models])).convex_hull
    ring = shapely.get_coordinates(hull.buffer(UNIT_MARGIN_IN, quad_segs=4))
    return in_space(ring, min(model.z_in for model in models))


def _draw_front(sheet: Sheet, model: Model, colour: str) -> None:
    """A pointer inside the front edge. It is hollow while the front is only a guess."""
    if model.facing_deg is None:
        return
    turn = math.radians(model.facing_deg)
    axes = np.array([[math.cos(turn), math.sin(turn), 0], [-math.sin(turn), math.cos(turn), 0]])
    reach_in = model.base.depth_mm / MM_PER_IN / 2
    size_in = min(0.4, 0.2 * min(model.base.width_mm, model.base.depth_mm) / MM_PER_IN)
    corners = np.array([[reach_in - size_in, size_in], [reach_in, 0], [reach_in - size_in, -size_in]])
    pointer = corners @ axes + (model.x_in, model.y_in, model.z_in)
    if model.facing_guessed:
        sheet.line(pointer, colour, 0.6)
    elif np.isfinite(pixels := sheet.camera.to_photo(pointer)).all():
        sheet.marks.append(Fill((pixels,), PAPER))


def _id_size_px(sheet: Sheet, base_px: Floats, text: str) -> float:
    """The size at which `text` fits on a base; NaN when the base is out of view."""
    (x, y), (next_x, next_y) = (base_px - base_px.mean(0)).T, np.roll(base_px - base_px.mean(0), 1, axis=0).T
    edges_px = abs(x * next_y - y * next_x) / (
        abs(next_y - y) + 1e-9
    )  # where each edge's line is level with the centre
    fitting_px = 0.85 * 2 * edges_px.min() / max(width_px(one_line(text), 1), 1.5)
    return float(np.minimum(fitting_px, ID_PENS * sheet.pen_px))


def _just_above_px(sheet: Sheet, ring_in: Floats, pens: float) -> Floats:
    ring_px = sheet.camera.to_photo(ring_in)
    spot: Floats = ring_px[ring_px[:, 1].argmin()] - (0, 0.8 * pens * sheet.pen_px)
    return spot
