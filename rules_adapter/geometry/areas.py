"""Unions and areas, by Shapely. It is slow to load and most rulings need none, so it is imported on use."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .points import Point, along
from .regions import CURVE_IN, Region, corner_count


class Patch(NamedTuple):
    outline: list[Point]
    holes: list[list[Point]]
    area: float


def to_shapely(regions: Iterable[Region], tolerance_in: float = CURVE_IN) -> Any:
    """Their union. A curve becomes straight edges that fall short of it by at most the tolerance."""
    import shapely

    parts = []
    for region in regions:
        kind = shapely.Point if len(region.points) == 1 else shapely.LineString
        part = kind(region.points) if len(region.points) < 3 else shapely.make_valid(shapely.Polygon(region.points))
        if region.radius_in:
            part = part.buffer(region.radius_in, quad_segs=corner_count(region.radius_in, tolerance_in) // 4)
        parts.append(part)
    return parts[0] if len(parts) == 1 else shapely.union_all(parts)


def patches(geometry: Any) -> list[Patch]:
    """The polygons of any Shapely geometry."""
    if geometry.geom_type != "Polygon":
        return [patch for part in getattr(geometry, "geoms", ()) for patch in patches(part)]
    if geometry.is_empty:
        return []
    return [Patch(geometry.exterior.coords[:-1], [hole.coords[:-1] for hole in geometry.interiors], geometry.area)]


def share_inside(parts: Iterable[Region], grounds: Iterable[Region]) -> float:
    """How much of the area of `parts`, from 0 to 1, lies on `grounds`."""
    whole = to_shapely(parts)
    return float(whole.intersection(to_shapely(grounds)).area / whole.area) if whole.area else 0.0


def wholly_inside(region: Region, grounds: Iterable[Region]) -> bool:
    """Like `covers`, for several grounds taken together. The region may stick out by two thousandths of an inch."""
    return bool(to_shapely(ground.grown(2 * CURVE_IN) for ground in grounds).covers(to_shapely([region])))


def seen_area(viewer: Region, obstacles: Sequence[Region], bounds: Sequence[Region]) -> list[Patch]:
    """The ground within all of `bounds` that some point of the viewer sees. For drawing: it looks from 24 points."""
    import shapely

    from .views import view_from

    rim = Region(viewer.outline(0.01))
    ring = shapely.LineString([*rim.points, rim.points[0]])
    eyes = {ring.interpolate(step / 24, normalized=True).coords[0] for step in range(24)}
    eyes |= set(rim.points if len(rim.points) <= 4 else ())
    eyes = {along(eye, viewer.centre, 1e-4) for eye in eyes}
    open_eyes = [eye for eye in sorted(eyes) if not any(obstacle.holds(eye) for obstacle in obstacles)]
    far_in = bounds[0].reach_in + math.dist(bounds[0].centre, viewer.centre) + viewer.reach_in
    views = [shapely.make_valid(shapely.Polygon(view)) for view in view_from(open_eyes, obstacles, far_in)]
    seen = shapely.intersection_all([shapely.union_all(views), *(to_shapely([bound]) for bound in bounds)])
    return patches(seen.simplify(0.01))
