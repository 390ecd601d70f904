"""Terrain that lies between a viewer and a target without hiding it."""

from ...geometry import Region, between, pairs_within, screens
from .seeing import Lookout
from .settings import CoverRule, Model, Piece

READING = (
    "Terrain is in between if a line from the viewer's centre to the target's base passes over it. "
    "Each target is judged from the nearest model that sees it."
)


def has_cover(lookout: Lookout, rule: CoverRule, viewer: Model, target: Model) -> bool:
    if rule.not_within_in is not None and _are_within(rule.not_within_in, viewer, target):
        return False
    pieces = [piece for piece in _may_intervene(lookout, viewer, target) if piece.traits.cover]
    if (near_in := rule.near_target_in) is not None:
        return any(_are_within(near_in, piece, target) and screens(piece, viewer.centre, target) for piece in pieces)
    return any(
        lookout.is_in(target, piece) or (not lookout.is_in(viewer, piece) and screens(piece, viewer.centre, target))
        for piece in pieces
    )


def is_obscured(lookout: Lookout, rule: CoverRule, viewer: Model, target: Model) -> bool:
    return any(
        not any(_are_within(rule.obscured_beyond_in or 0, piece, model) for model in (viewer, target))
        for piece in _may_intervene(lookout, viewer, target)
        if piece.traits.heavy and screens(piece, viewer.centre, target)
    )


def _are_within(limit_in: float, a: Region, b: Region) -> bool:
    return any(pairs_within(limit_in, [a], [b]))


def _may_intervene(lookout: Lookout, viewer: Model, target: Model) -> list[Piece]:
    """A piece that both models stand above is not in between."""
    floor_in = min(viewer.z_in, target.z_in) if lookout.rule.kind == "true" else 0
    return [piece for piece in between(viewer, target, lookout.pieces) if not 0 < (piece.height_in or 0) <= floor_in]
