"""True sight: straight lines in three dimensions, between and past outlines raised to a height.

A line in space is a line on the ground with a slope. Given the ground line, the best slope is found exactly, as flat
sight in the side view. The ground line is exact too where what is in the way is either too tall to see over or too low
to matter. In between, it is sought among the lines that graze corners and fans of others, which can miss a sliver.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from ...geometry import (
    SLACK_IN,
    Frame,
    Point,
    Region,
    Segment,
    along,
    bearing_deg,
    between,
    critical_lines,
    gap,
    heading,
    joined,
    rectangle,
    sight,
)
from ...geometry.areas import patches, to_shapely
from ...geometry.lines import chords
from .settings import Opening, Piece

SKY_IN = 20_000.0
WHOLE_SHARE = 0.995
"""When more than this shows, all of it does."""
_FAN = (0.0, -0.5, 0.5, -0.98, 0.98)
_MOST_LINES, _SWEEP, _INSIDE = 400, 16, 0.999
_COLUMNS = 12
_SHELL_IN = 0.005


class Solid(NamedTuple):
    name: str
    ground: Region
    bottom_in: float
    top_in: float


class Slice(NamedTuple):
    """A solid in a side view: so far along the ground line, and so high."""

    name: str
    from_in: float
    to_in: float
    bottom_in: float
    top_in: float

    def region(self) -> Region:
        _, near, far, bottom, top = self
        slab = Region([(near, bottom), (far, bottom), (far, top), (near, top)])
        slab.is_convex = True
        return slab


class Look(NamedTuple):
    """A `line` that sees, with the heights of its ends; or none, and the solids in the way."""

    line: Segment | None
    heights_in: tuple[float, float] = (0, 0)
    blockers: tuple[Solid, ...] = ()

    def __bool__(self) -> bool:
        return self.line is not None


def look(viewer: Solid, target: Solid, solids: Sequence[Solid]) -> Look:
    by_ground: dict[Region, list[Solid]] = {}
    for solid in solids:
        by_ground.setdefault(solid.ground, []).append(solid)
    walls, partial, low = _by_height(viewer, target, by_ground)
    flat = sight(viewer.ground, target.ground, walls)
    if flat.line is None:
        return Look(None, blockers=tuple(by_ground[ground][0] for ground in flat.blockers))
    if math.dist(*flat.line) <= SLACK_IN:
        level_in = min(viewer.top_in, target.top_in)
        return Look(flat.line, (max(level_in, viewer.bottom_in), max(level_in, target.bottom_in)))
    if not partial and not low and viewer.top_in == target.top_in:
        return Look(flat.line, (viewer.top_in, target.top_in))
    near = [solid for ground in (*partial, *low, *walls) for solid in by_ground[ground]]
    blockers: set[str] = set()
    for line in _distinct(_ground_lines(viewer.ground, target.ground, flat.line, walls, partial)):
        if found := _look_along(line, viewer, target, near, blockers):
            return found
    return Look(None, blockers=tuple(solid for solid in near if solid.name in blockers))


def _by_height(
    viewer: Solid, target: Solid, by_ground: dict[Region, list[Solid]]
) -> tuple[list[Region], list[Region], list[Region]]:
    """The grounds in between: too tall to see over, of a height that may matter, and too low to."""
    floor_in = min(viewer.bottom_in, target.bottom_in) + SLACK_IN
    tall, short = (viewer, target) if viewer.top_in > target.top_in else (target, viewer)
    way = heading(bearing_deg(tall.ground.centre, short.ground.centre))
    tall_ends, short_ends = tall.ground.extent(way), short.ground.extent(way)
    is_sloped = tall.top_in > short.top_in and tall_ends[1] < short_ends[0]  # side by side, a line may run either way

    def highest_in(after_tall_in: float, before_short_in: float) -> float:
        if after_tall_in <= 0 or before_short_in <= 0:
            return tall.top_in if after_tall_in <= 0 else short.top_in
        return short.top_in + (tall.top_in - short.top_in) * before_short_in / (after_tall_in + before_short_in)

    walls: list[Region] = []
    partial: list[Region] = []
    low: list[Region] = []
    for ground in between(viewer.ground, target.ground, by_ground):
        least_in, most_in = short.top_in, tall.top_in
        if is_sloped:
            first, last = ground.extent(way)
            least_in = highest_in(last - tall_ends[0], short_ends[0] - last)
            most_in = highest_in(first - tall_ends[1], short_ends[1] - first)
        is_low = True
        for solid in by_ground[ground]:
            if solid.bottom_in <= floor_in and solid.top_in >= most_in - SLACK_IN:
                walls.append(ground)
                break
            is_low &= solid.top_in < least_in
        else:
            (low if is_low else partial).append(ground)
    return walls, partial, low


def _ground_lines(
    viewer: Region, target: Region, first: Segment, walls: list[Region], partial: list[Region]
) -> Iterator[Segment]:
    yield first
    if (past_all := sight(viewer, target, walls + partial).line) is not None:
        yield past_all
    yield gap(viewer, target).line
    eyes = across(viewer, target.centre, _FAN) if viewer.reach_in else [viewer.centre]
    yield from product(eyes, across(target, viewer.centre, _FAN))
    yield from islice(critical_lines(viewer, target, partial + walls), _MOST_LINES)
    if partial:  # the last of a sliver to close ends on a corner or a flank
        yield from product(_rim(viewer, target.centre, _SWEEP), _rim(target, viewer.centre, 1))
        yield from product(_rim(viewer, target.centre, 1), _rim(target, viewer.centre, _SWEEP))


def _rim(region: Region, toward: Point, steps: int) -> list[Point]:
    """Just inside its corners, and about `steps` points a flank, or a disc crossed in `steps`."""
    if len(region.points) == 1:
        return across(region, toward, [_INSIDE * (2 * step / steps - 1) for step in range(steps + 1)])
    steps = max(1, 2 * steps // len(region.points))
    corners = [along(region.centre, point, _INSIDE) for point in region.points[:: len(region.points) // 8 + 1]]
    return [along(*edge, step / steps) for edge in pairwise([*corners, corners[0]]) for step in range(steps)]


def _distinct(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Leaves out those that lie on the same endless line as an earlier one."""
    met = set()
    for start, end in segments:
        frame = Frame(start, bearing_deg(start, end))
        if (line := (round(frame.facing_deg / SLACK_IN), round(frame.local((0, 0))[1] / SLACK_IN))) not in met:
            met.add(line)
            yield start, end


def across(region: Region, toward: Point, shares: Sequence[float]) -> list[Point]:
    """Points of the region spread across it as seen from a point, from -1 at one side to 1 at the other."""
    frame = Frame(region.centre, bearing_deg(region.centre, toward))
    if len(region.points) == 1:
        return [frame.point(0, share * region.radius_in) for share in shares]
    widest = max(region.points, key=lambda point: frame.local(point)[1])
    return [along(region.centre, widest, share) for share in shares]


def side_view(line: Segment, solids: Sequence[Solid]) -> list[Slice]:
    """Where the upright plane through a ground line cuts the solids, measured from the line's start."""
    (x0, y0), (x1, y1) = line
    length_in = math.dist(*line)
    direction = ((x1 - x0) / length_in, (y1 - y0) / length_in) if length_in else (1.0, 0.0)
    return [
        Slice(solid.name, enters, leaves, solid.bottom_in, solid.top_in)
        for solid in solids
        for enters, leaves in chords(solid.ground, line[0], direction, SLACK_IN)
    ]


def _look_along(line: Segment, viewer: Solid, target: Solid, solids: Sequence[Solid], blockers: set[str]) -> Look:
    """The names of whatever stops every slope along this ground line are added to `blockers`."""
    length_in, ends = math.dist(*line), side_view(line, [viewer, target])
    if len(ends) < 2 or not length_in:
        return Look(None)
    near, far = ends
    ceiling_in = max(near.top_in, far.top_in) + 1
    slices = [
        cut._replace(top_in=min(cut.top_in, ceiling_in))
        for cut in side_view(line, solids)
        if cut.to_in > near.to_in + SLACK_IN and cut.from_in < far.from_in - SLACK_IN and cut.bottom_in < ceiling_in
    ]
    if not slices:
        slope = (near.to_in, near.top_in), (far.from_in, far.top_in)
    elif all(cut.bottom_in <= min(near.bottom_in, far.bottom_in) + SLACK_IN for cut in slices):
        # With nothing to look under, the highest line is the best: from the lower top's far edge if the tops differ.
        slope = (
            (near.to_in if near.top_in >= far.top_in else near.from_in, near.top_in),
            (far.from_in if far.top_in >= near.top_in else far.to_in, far.top_in),
        )
        if in_way := [cut.name for cut in slices if cut.top_in >= _lowest_over(cut, slope) - SLACK_IN]:
            blockers.update(in_way)
            return Look(None)
    else:
        names = {cut.region(): cut.name for cut in slices}
        found = sight(near.region(), far.region(), names)
        if found.line is None:
            blockers.update(names[slab] for slab in found.blockers)
            return Look(None)
        slope = found.line
    (start_in, start_z), (end_in, end_z) = slope
    return Look((along(*line, start_in / length_in), along(*line, end_in / length_in)), (start_z, end_z))


def _lowest_over(cut: Slice, slope: Segment) -> float:
    (start_in, start_z), (end_in, end_z) = slope
    at_in = min(cut.to_in, end_in) if end_z < start_z else max(cut.from_in, start_in)
    return start_z + (end_z - start_z) * (at_in - start_in) / (end_in - start_in)


def share_showing(viewer: Solid, target: Solid, solids: Sequence[Solid], eye: tuple[Point, float]) -> float:
    """How much of the target's silhouette, from 0 to 1, shows from the best of a few points of the viewer."""
    best = 0.0
    for shares in _showing(viewer, target, solids, [eye]):
        if (best := max(best, sum(shares) / _COLUMNS)) == 1:
            break
    return best


def is_partly_hidden(viewer: Solid, target: Solid, solids: Sequence[Solid]) -> bool:
    """Whether some of the target is hidden from each of a few points on the viewer's top."""
    return all(any(share < WHOLE_SHARE for share in shares) for shares in _showing(viewer, target, solids, []))


def _showing(
    viewer: Solid, target: Solid, solids: Sequence[Solid], eyes: Sequence[tuple[Point, float]]
) -> Iterator[Iterable[float]]:
    """For these eyes and three on the viewer's top, the share that shows of each upright strip of the target."""
    kept = set(between(viewer.ground, target.ground, [solid.ground for solid in solids]))
    near = [solid for solid in solids if solid.ground in kept]
    if not near or target.top_in <= target.bottom_in:
        yield [1.0] * _COLUMNS
        return
    tops = [(point, viewer.top_in) for point in across(viewer.ground, target.ground.centre, (0, -0.98, 0.98))]
    columns = across(target.ground, viewer.ground.centre, [(2 * n + 1) / _COLUMNS - 1 for n in range(_COLUMNS)])
    for point, eye_in in (*eyes, *tops):
        yield (_column_showing((point, column), eye_in, target, near) for column in columns)


def _column_showing(line: Segment, eye_in: float, target: Solid, solids: Sequence[Solid]) -> float:
    face_in = max(min((cut.from_in for cut in side_view(line, [target])), default=0), SLACK_IN)
    hidden = []
    for cut in side_view(line, solids):
        if cut.to_in > SLACK_IN and cut.from_in < face_in:
            scales = [face_in / min(max(at_in, SLACK_IN), face_in) for at_in in (cut.from_in, cut.to_in)]
            low = min(eye_in + (cut.bottom_in - eye_in) * scale for scale in scales)
            high = max(eye_in + (cut.top_in - eye_in) * scale for scale in scales)
            hidden.append((max(low, target.bottom_in), min(high, target.top_in)))
    hidden_in = sum(high - low for low, high in joined(span for span in hidden if span[0] < span[1]))
    return 1 - hidden_in / (target.top_in - target.bottom_in)


def terrain_solids(piece: Piece, hollow: bool) -> Sequence[Solid]:
    """A piece with its openings cut out. A `hollow` one is only its walls, with no thickness and no roof."""
    top_in = SKY_IN if piece.height_in is None else piece.height_in
    if not piece.traits.openings:
        return [] if hollow else [Solid(piece.id, piece, 0, top_in)]
    (x0, y0), (x1, y1) = piece.terrain.outline_in[0], piece.points[0]
    parts = _cut_open(piece.id, piece.terrain.outline_in, top_in, piece.traits.openings, hollow)
    if (x0, y0) == (x1, y1):
        return parts
    return [part._replace(ground=part.ground.shifted(x1 - x0, y1 - y0)) for part in parts]


@lru_cache(maxsize=256)
def _cut_open(
    name: str, outline: tuple[Point, ...], top_in: float, openings: tuple[Opening, ...], hollow: bool
) -> Sequence[Solid]:
    """Layer by layer, between the heights at which an opening starts or ends."""
    whole = Region(outline)
    walls = [Region(edge, _SHELL_IN) for edge in whole.edges] if hollow else [whole]
    holes = [(to_shapely([_hole(opening)]), opening.bottom_in, opening.top_in or SKY_IN) for opening in openings]
    levels = sorted({0, top_in, *(min(level, top_in) for _, *heights in holes for level in heights)})
    solids = []
    for wall, (bottom_in, ceiling_in) in product(walls, pairwise(levels)):
        layer = to_shapely([wall])
        for hole, sill_in, lintel_in in holes:
            if sill_in <= bottom_in and ceiling_in <= lintel_in:
                layer = layer.difference(hole)
        solids += [Solid(name, Region(patch.outline), bottom_in, ceiling_in) for patch in patches(layer)]
    return solids


def _hole(opening: Opening) -> Region:
    line = opening.from_in, opening.to_in
    return rectangle(Frame(along(*line, 0.5), bearing_deg(*line)), 2 * opening.depth_in, math.dist(*line))
