"""Stages the demo's scan as a game in progress, so that every part of the page has something to show."""

from ..core.table import Table
from ..play.game import GameInProgress
from ..play.scanning import Scan

NAMES = "Ogres", "Raiders", "Scouts", "Lookout", "Captain", "Levy", "Reserves", "Guards"
ADVANCE_IN, EDGE_IN = 5.0, 1.0
COVER = {"blocks": False, "cover": True}
TERRAIN = (
    {"id": "ruin", "kind": "ruin", "traits": COVER, "outline_in": [(26.2, 0), (31.4, 0), (31.4, 6.6), (26.2, 6.6)]},
    {"id": "hut", "kind": "building", "outline_in": [(35.7, 23.5), (37.6, 24.3), (36.9, 25.9), (35, 25.1)]},
    {"id": "logs", "kind": "logs", "traits": COVER, "outline_in": [(11.4, 20.6), (13, 21), (13.7, 24.1), (12, 23.4)]},
    {"id": "relic", "kind": "objective", "outline_in": [(21.5, 19), (22, 18.5), (22.5, 19), (22, 19.5)]},
)


def stage(game: GameInProgress, scan: Scan) -> None:
    """The deployment is made up. The moves from it are worked out from the photo, as in any game."""
    game.add_scan(_deployed(scan.table))
    game.correct(*({"do": "put_terrain", **piece} for piece in TERRAIN))
    game.next_turn()
    game.add_scan(scan)


def _deployed(table: Table) -> Table:
    """Each unit named, and drawn back toward the edge that it is nearer."""
    steps_in = {}
    for unit in table.units:
        ys_in = [model.y_in for model in table.models if model.unit == unit.id]
        to_near_in, to_far_in = min(ys_in) - EDGE_IN, table.mat.depth_in - max(ys_in) - EDGE_IN
        room_in = min(to_near_in, to_far_in, ADVANCE_IN)
        steps_in[unit.id] = 0.0 if room_in < EDGE_IN else -room_in if to_near_in < to_far_in else room_in
    names = dict(zip(steps_in, NAMES, strict=False))
    return table.but(
        units=tuple(unit.but(name=names.get(unit.id)) for unit in table.units),
        models=tuple(model.but(y_in=model.y_in + steps_in.get(model.unit or "", 0.0)) for model in table.models),
        doubtful=(),
        scan=None,
    )
