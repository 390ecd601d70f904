"""The overlay shapes that several answers share."""

from collections.abc import Iterable

from ....core.shapes import Shape, Tone
from ... import drawing
from ...geometry import Region, gap
from .footprints import SIDE_TURNS_DEG, Footprint, Side
from .traits import Battle

_ARROW_IN = 0.6
_LABEL_SHARE = 0.75


def party(footprint: Footprint, tone: Tone, *, dashed: bool = False) -> list[Shape]:
    """A base or a boundary, with an arrow out of its front if that is known."""
    shapes = drawing.outlines([footprint], tone, filled=not dashed, dashed=dashed)
    if not footprint.is_round and not footprint.unfaced:
        tip = footprint.frame.point(footprint.depth_in / 2 + _ARROW_IN, 0)
        shapes.append(drawing.line((footprint.location, tip), tone, arrow=True))
    return shapes


def parties(first: Footprint, second: Footprint) -> list[Shape]:
    return party(first, "from") + party(second, "to")


def tapes(scene: Battle, origin: Region, others: Iterable[Region], tone: Tone) -> list[Shape]:
    """Each of the others, and the tape to it."""
    return [
        shape for other in others for shape in (*drawing.outlines([other], tone), *scene.tape(gap(origin, other), tone))
    ]


def arcs(owner: Footprint, holding: Side, depth_in: float, tone: Tone = "yes") -> list[Shape]:
    """The lines between the four arcs and their names, with one arc filled."""
    shapes = drawing.outlines([owner.arc(holding, depth_in)], tone, dashed=True)
    for side in () if owner.is_round else SIDE_TURNS_DEG:
        shapes.append(drawing.line(owner.arc(side, depth_in).points[:2]))
        shapes.append(drawing.label(owner.facing_out(side).point(depth_in * _LABEL_SHARE, 0), side))
    return shapes


def front_arc(owner: Footprint, depth_in: float) -> list[Shape]:
    """The two lines that bound it."""
    if owner.is_round:
        return []
    right, far_right, far_left, left = owner.arc("front", depth_in).points
    return [drawing.line(ends, dashed=True) for ends in ((right, far_right), (left, far_left))]
