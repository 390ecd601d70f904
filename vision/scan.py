"""The second of the three steps: calibrated photos of one moment in, a table out. It has no memory."""

from collections.abc import Sequence

from ..calibration.reference import View
from ..core.bases import Base
from ..core.table import Table, Terrain
from .detection.tiling import Box
from .levels import Searched, scan_level, seen_in
from .terrain.survey import survey_terrain
from .terrain.tops import on_tops


def scan(
    views: Sequence[Searched],
    bases: Sequence[Base] = (),
    terrain: Sequence[Terrain] = (),
    within_in: Sequence[Box] | None = None,
) -> Table:
    """The views share one frame, and `seen_px` is of the first. `bases` are sizes that are probably in play.

    The table has `terrain`, and whatever more the scene network finds. A model that is seen to stand on a piece is
    placed there. Two views measure heights by themselves. With `within_in`, only those parts of the first view are
    scanned, and only for models.
    """
    first = views[0]
    if views[1:]:
        from .multiview.merging import merge_photos

        table = merge_photos(views, bases, terrain)
    else:
        table = scan_level(first, bases, 0, within_in)
    if table.scan and within_in is None and any(finder.scene for finder, _ in views):
        terrain, unseen_in = survey_terrain(views, table, terrain)
        table = table.but(unseen_in=unseen_in, scan=table.scan.but(sought_terrain=True))
    table = on_tops(first, table, terrain, bases, may_rescan=within_in is None and not views[1:])
    return seen_in(table, View(first[0].photo, first[1]))
