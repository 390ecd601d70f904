"""The height of a model that has moved, when no photo measured it."""

from collections.abc import Collection

from ...core.table import Model, Terrain
from ..sightlines import apart_in
from ..terrain.standing import highest_top_in, pieces_at

NUDGE_IN = 1.0


def stood(model: Model, before: Model | None, terrain: Collection[Terrain]) -> Model:
    """On the highest top at its new place, or else on the mat.

    It keeps its height within the same pieces, as on a ruin's upper floor. Away from all terrain it keeps it if it was
    only nudged, or if it was typed, as a flyer's is.
    """
    under = pieces_at(model, terrain)
    is_level = before and under == pieces_at(before, terrain)
    if before and is_level and (under or apart_in(model, before) < NUDGE_IN or not before.error_in):
        return model
    return model.but(z_in=highest_top_in(under))
