"""What a player says before a scan: the mat, the game, the bases in play. Every door reads it here."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..calibration.mat import Near
from ..core.arrays import Floats
from ..core.bases import Base, parse_bases
from ..core.refusal import Refusal, quoted
from ..core.table import Mat
from ..rules_adapter import find_game

FARTHEST_CORNER_PX = 1_000_000


@dataclass(frozen=True, eq=False)
class Setup:
    mat: Mat | None = None
    corners_px: Floats | None = None
    """(4, 2), in the upright file's pixels."""
    near: Near = "bottom"
    bases: tuple[Base, ...] = ()
    game: str = "generic"
    device: str = "auto"
    weights: Path | None = None

    def given(
        self,
        mat: str | None = None,
        corners: str | ArrayLike | None = None,
        near: str | None = None,
        bases: str | None = None,
        game: str | None = None,
        device: str | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> Self:
        """This set-up, changed by what the player typed. None changes nothing."""
        if near is not None and near not in get_args(Near):
            raise Refusal(f"The near edge is one of {', '.join(get_args(Near))}, not {quoted(near)}.")
        return replace(
            self,
            mat=self.mat if mat is None else Mat.parse(mat),
            corners_px=self.corners_px if corners is None else parse_corners(corners),
            near=cast(Near, near or self.near),
            bases=self.bases if bases is None else parse_bases(bases),
            game=self.game if game is None else find_game(game).id,
            device=device or self.device,
            weights=self.weights if weights is None else Path(weights),
        )


def parse_corners(corners: str | ArrayLike) -> Floats:
    """`X,Y X,Y X,Y X,Y`, or four pairs of numbers. A corner may lie outside the photo, and so be negative."""
    pairs: object = corners
    if isinstance(corners, str):
        tight = re.sub(r"\s*,\s*", ",", re.sub(r"[();]", " ", corners))
        pairs = [pair.split(",") for pair in tight.split()]
    try:
        points = np.array(pairs, float)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape != (4, 2) or not (abs(points) <= FARTHEST_CORNER_PX).all():
        raise Refusal(
            f"Cannot read the corners {quoted(corners)}. Give four X,Y points in pixels: near-left, near-right, "
            "far-right and far-left, like 120,990 1690,1040 1600,100 290,35."
        )
    return points
