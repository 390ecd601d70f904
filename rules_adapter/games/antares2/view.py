"""The ground that one model sees."""

import math
from collections.abc import Iterator

from ...geometry import Frame, Point, Region, bearing_deg, disc, pairs_within, spans
from ...view import Outlook, View
from . import readings
from .crowd import FORMATION_IN, blocking_test
from .ground import is_at_opening, is_building, openings
from .models import footprint, front
from .screens import Screens, Stance, layers
from .traits import Battle, Model, Piece

_STEP_DEG = 2
_HAIR_DEG = 0.01


class AntaresView(View):
    """The ground on which a model would see a medium target's centre. It is a guide: `sight` rules on a given one."""

    def outlook(self, scene: Battle, viewer: Model) -> Outlook:
        stance = Stance(scene, viewer, scene.features)
        eye = front(viewer).point(*viewer.traits.mount_in) if viewer.traits.mount_in else viewer.centre
        can_block = blocking_test(scene, stance, None, frozenset([viewer.id]))
        obstacles: list[Region] = []
        for unit in scene.squads:
            blockers = list(filter(can_block, unit.figures))
            obstacles += footprint(*blockers)
            if unit.id != viewer.squad_id:
                obstacles += [Region((a.centre, b.centre)) for a, b in pairs_within(2 * FORMATION_IN, blockers)]
        return Outlook(
            rule="past models, formations, blocking terrain and more than 4 in of dense [LdV Bloquée p.18-19]",
            obstacles=obstacles,
            eye=disc(eye),
            bounds=Region(list(_horizon(scene, stance, eye))),
            readings=(readings.FORMATION, readings.DEPTH),
        )


def _horizon(scene: Battle, stance: Stance, eye: Point) -> Iterator[Point]:
    """All round the eye, the furthest point that terrain lets it see."""
    pieces = [piece for piece in scene.features if piece.traits.sight != "clear"]
    doors = [door for piece in pieces if is_building(piece) for door in openings(scene, piece)]
    corners_deg = [bearing_deg(eye, point) for region in (*pieces, *doors) for point in region.points]
    bearings_deg = {(corner + side) % 360 for corner in corners_deg for side in (-_HAIR_DEG, _HAIR_DEG)}
    far_in = 2 * (math.dist(eye, scene.mat.centre) + scene.mat.reach_in)
    nobody = Stance(scene, stance.model, [])
    for bearing in sorted(bearings_deg.union(range(0, 360, _STEP_DEG))):
        ray = Frame(eye, bearing)
        screens = Screens(scene, pieces, stance, nobody, (eye, ray.point(far_in, 0)))
        ends_in = [_seen_into_in(screens, stop.piece, stop.enters_in) for stop in screens.stops]
        yield ray.point(min([far_in, *ends_in, *_too_deep_at_in(screens)]), 0)


def _seen_into_in(screens: Screens, piece: Piece, enters_in: float) -> float:
    """A target is seen on a hill, and through an opening, as far as the piece's other side."""
    if is_building(piece):
        is_entered = is_at_opening(screens.scene, piece, screens.point(enters_in))
    else:
        is_entered = piece.traits.move != "impassable"
    return spans(piece, *screens.line)[0][1] if is_entered else enters_in


def _too_deep_at_in(screens: Screens) -> Iterator[float]:
    share_left = 1.0
    for enters_in, leaves_in, piece in layers(screens.dense):
        if (end_in := enters_in + share_left * piece.traits.depth_limit_in) < leaves_in:
            yield end_in
            return
        share_left -= (leaves_in - enters_in) / piece.traits.depth_limit_in
