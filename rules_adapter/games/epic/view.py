"""The ground that a model sees: in the open, and up to 10 cm into terrain."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ... import drawing
from ...geometry import Frame, Point, Region, between, gap_in, heading, spans
from ...geometry.areas import patches, seen_area, to_shapely
from ...view import Outlook, View, ViewAnswer
from . import readings
from .seeing import DEPTH_IN, EQUALLY_FAR_IN, Sightlines, is_thicket
from .traits import Battle, Model, Piece

_RAY_DEG = 2
_SMOOTH_IN = 0.01


class EpicView(View):
    """The whole area in which a model would see a target on the ground. It is a guide: `sight` rules on a target."""

    def outlook(self, scene: Battle, viewer: Model) -> Outlook:
        if viewer.traits.airborne:
            return Outlook("as nothing blocks an aircraft [Aéronefs]", (), readings=(readings.AIRCRAFT,))
        lines = Sightlines(scene, [viewer, scene.mat])
        homes = lines.homes(viewer)
        obstacles: list[Region] = [engine for engine in lines.engines if engine is not viewer]
        if viewer.traits.popped_up:
            rule = "past war engines, and over terrain that is nearer to it than to the target [Pop Up]"
        else:
            rule = "past blocking terrain and war engines, and up to 10 cm into terrain [Ligne de Vue]"
            obstacles += [piece for piece in lines.pieces if piece not in homes]
            obstacles += [fence for piece in homes for fence in _depth_limit(viewer, piece)]
        return Outlook(rule, obstacles, readings=(readings.FLAT_SIGHT, readings.IN_TERRAIN))

    def answer(self, scene: Battle) -> ViewAnswer:
        viewer = scene.figure(self.from_)
        outlook = self.outlook(scene, viewer)
        seen = _area_seen(viewer, outlook.obstacles, scene.mat)
        blocking = [piece for piece in scene.features if piece.traits.blocks and not piece.holds(viewer.centre)]
        for piece in [] if viewer.traits.airborne else blocking:
            others = [each for each in between(viewer, piece, outlook.obstacles) if each is not piece]
            if viewer.traits.popped_up:
                nearer = to_shapely([piece], _SMOOTH_IN).buffer(gap_in(viewer, piece) - EQUALLY_FAR_IN)
                seen -= nearer - _area_seen(viewer, [piece], scene.mat)
            seen |= _area_seen(viewer, others + _depth_limit(viewer, piece), piece)
        seen &= to_shapely([scene.mat])
        share = seen.area / scene.mat.signed_area
        return ViewAnswer(
            share=share,
            why=f"{viewer.id} sees {share:.0%} of the mat, {outlook.rule}.",
            readings=outlook.readings,
            overlay=(*drawing.areas(patches(seen.simplify(_SMOOTH_IN)), "yes"), *drawing.parties([viewer])),
        )


def _area_seen(viewer: Model, obstacles: Sequence[Region], bounds: Region) -> Any:
    """As a Shapely geometry, a hair too large so that neighbouring areas join."""
    import shapely

    found = seen_area(viewer, obstacles, [bounds])
    parts = [shapely.Polygon(patch.outline, patch.holes).buffer(_SMOOTH_IN, join_style="mitre") for patch in found]
    return shapely.union_all(parts)


def _depth_limit(viewer: Model, piece: Piece) -> list[Region]:
    """A fence along which lines from the viewer have gone 10 cm inside the piece."""
    if not is_thicket(piece):
        return []
    posts = [_ten_cm_in(viewer, piece, angle_deg) for angle_deg in range(0, 361, _RAY_DEG)]
    return [Region((a, b)) for a, b in pairwise(posts) if a and b]


def _ten_cm_in(viewer: Model, piece: Piece, angle_deg: float) -> Point | None:
    rim_in = viewer.extent(heading(angle_deg))[1] - Frame((0, 0), angle_deg).local(viewer.centre)[0]
    ray = Frame(Frame(viewer.centre, angle_deg).point(rim_in, 0), angle_deg)
    left_in = DEPTH_IN
    for enters, leaves in spans(piece, ray.origin, ray.point(math.dist(ray.origin, piece.centre) + piece.reach_in, 0)):
        if leaves - enters > left_in:
            return ray.point(enters + left_in, 0)
        left_in -= leaves - enters
    return None
