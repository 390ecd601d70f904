"""A target's Resist bonus. [Bonus de Résistance des Couverts p.23; Couvert d'une Position Défensive p.24]"""

from ...geometry import SLACK_IN, covers, crosses, overlaps, pairs_within
from ...geometry.areas import share_inside
from .ground import defends, is_building
from .models import LARGE, footprint, is_hull, size
from .traits import Model, Piece
from .volley import Volley, is_majority

_BEHIND_OBSTACLE_IN = 1.0


def best_covers(volley: Volley) -> dict[Model, Piece]:
    """For each target that has cover, the piece that gives it the most."""
    if volley.asked.blast or volley.asked.overhead:
        return {}
    pieces = volley.scene.features_near(footprint(*volley.targets), _BEHIND_OBSTACLE_IN)
    pieces = sorted((piece for piece in pieces if piece.traits.cover), key=lambda piece: piece.traits.cover)
    return {target: piece for piece in pieces for target in volley.targets if _shelters(volley, piece, target)}


def _shelters(volley: Volley, piece: Piece, target: Model) -> bool:
    scene = volley.scene
    if (size(scene, target) >= LARGE and not piece.traits.covers_large) or (
        is_building(piece) and target.traits.on_roof
    ):
        return False
    if not piece.traits.obstacle:
        return _is_mostly_in(target, piece) if is_hull(scene, target) else piece.holds(target.centre)
    crossing = (crosses(piece, *volley.line(shooter, target).segment) for shooter in volley.seeing)
    return (
        defends(scene, target, piece)
        and any(pairs_within(_BEHIND_OBSTACLE_IN, [piece], footprint(target)))
        and is_majority(crossing, len(volley.seeing))
    )


def _is_mostly_in(hull: Model, piece: Piece) -> bool:
    parts = footprint(hull)
    if not any(overlaps(piece, part) for part in parts):
        return False
    return all(covers(piece, part) for part in parts) or share_inside(parts, [piece]) > 0.5 + SLACK_IN
