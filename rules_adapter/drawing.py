"""Overlay shapes for the things that rules measure."""

from collections.abc import Collection, Iterable, Sequence

from ..core.shapes import Area, Circle, Label, Line, Shape, Spot, Tone
from .geometry import Point, Region, Segment, along
from .geometry.areas import Patch, patches, to_shapely

_SMOOTH_IN = 0.01
_DECIMALS = 4


def _spot(point: Point, z_in: float = 0.0) -> Spot:
    x, y = round(point[0], _DECIMALS), round(point[1], _DECIMALS)
    return (x, y, round(z_in, _DECIMALS)) if z_in else (x, y)


def label(at: Point, text: str, tone: Tone = "plain") -> Shape:
    return Label(at_in=_spot(at), text=text, tone=tone)


def line(points: Sequence[Point], tone: Tone = "plain", *, dashed: bool = False, arrow: bool = False) -> Shape:
    return Line(points_in=tuple(map(_spot, points)), tone=tone, dashed=dashed, arrow=arrow)


def tape(segment: Segment, text: str, tone: Tone = "plain", heights_in: tuple[float, float] = (0, 0)) -> list[Shape]:
    """A measurement: its line, and its figure at the middle."""
    return [
        Line(points_in=tuple(map(_spot, segment, heights_in)), tone=tone),
        Label(at_in=_spot(along(*segment, 0.5), sum(heights_in) / 2), text=text, tone=tone),
    ]


def outlines(
    regions: Iterable[Region], tone: Tone = "plain", *, filled: bool = True, dashed: bool = False
) -> list[Shape]:
    """Each region by itself. A model is drawn at the height where it stands."""
    shapes: list[Shape] = []
    for region in regions:
        z_in = getattr(region, "z_in", 0.0)
        if len(region.points) == 1:
            centre, radius_in = _spot(region.centre, z_in), round(max(region.radius_in, 0.1), _DECIMALS)
            shapes.append(Circle(centre_in=centre, radius_in=radius_in, tone=tone, filled=filled, dashed=dashed))
        elif len(region.points) == 2 and not region.radius_in:
            shapes.append(line(region.points, tone, dashed=dashed))
        elif region.radius_in and not region.is_convex:
            shapes += areas(patches(to_shapely([region], _SMOOTH_IN)), tone, filled=filled, dashed=dashed)
        else:
            outline = tuple(_spot(point, z_in) for point in region.outline(_SMOOTH_IN))
            shapes.append(Area(outline_in=outline, tone=tone, filled=filled, dashed=dashed))
    return shapes


def parties(firsts: Iterable[Region], seconds: Iterable[Region] = ()) -> list[Shape]:
    """Who asks, and about whom."""
    return outlines(firsts, "from") + outlines(seconds, "to")


def verdicts(regions: Sequence[Region], failing: Collection[Region]) -> list[Shape]:
    """Those that pass a rule and those that do not."""
    return outlines((r for r in regions if r not in failing), "yes") + outlines(failing, "no")


def ring(regions: Sequence[Region], distance_in: float, tone: Tone = "plain") -> list[Shape]:
    """The dashed edge of all the ground within a distance of any of the regions."""
    grown = [region.grown(distance_in) for region in regions]
    if len(grown) == 1:
        return outlines(grown, tone, filled=False, dashed=True)
    return areas(patches(to_shapely(grown, _SMOOTH_IN)), tone, filled=False, dashed=True)


def areas(found: Iterable[Patch], tone: Tone = "plain", *, filled: bool = True, dashed: bool = False) -> list[Shape]:
    return [
        Area(
            outline_in=tuple(map(_spot, patch.outline)),
            holes_in=tuple(tuple(map(_spot, hole)) for hole in patch.holes),
            tone=tone,
            filled=filled,
            dashed=dashed,
        )
        for patch in found
    ]
