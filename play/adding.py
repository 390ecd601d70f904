"""Adds photos to a game, by every way of calibrating that a scan has."""

from collections.abc import Sequence
from dataclasses import replace

from ..calibration.known_mat import KnownMat
from ..calibration.mat import NoMatInView
from ..gamelog.entries import Entry
from .game import GameInProgress
from .scanning import PhotoSource, scan_with
from .setup import Setup

ADRIFT = (
    "This photo can be measured from the {}, but that cannot tell where on the game's table it is. Take one that shows "
    "more of the mat, or give the mat's corners. To settle one question, scan it as a table of its own."
)


def add_photos(game: GameInProgress, setup: Setup, photos: Sequence[PhotoSource], by: str | None = None) -> Entry:
    """Photos of one moment, as one entry. The game's mat and rules stand, whatever `setup` says."""
    with game.photographs.lock:
        board, stored = game.board, game.log.attachment("mat")
        setup = replace(setup, mat=board.table.mat, game=board.table.game, bases=setup.bases or board.bases)
        if stored is None:
            return game.add_scan(scan_with(setup, photos), by=by)
        if setup.corners_px is None:
            setup = replace(setup, known_mat=KnownMat.from_bytes(stored))
        scan = scan_with(setup, photos)
        if scan.calibration.adrift and not scan.calibration.by("known mat"):
            raise NoMatInView(ADRIFT.format(scan.calibration.method))
        return game.add_scan(scan, by=by)
