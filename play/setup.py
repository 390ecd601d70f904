"""What a player says before a scan: the mat, the game, the bases in play. Every door reads it here."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..calibration.known_mat import KnownMat
from ..calibration.lens import Lens
from ..calibration.printing.pdf import PAPERS_IN
from ..calibration.reference import KnownLength, KnownSpot, NamedBase, Near, Reference
from ..capture.photos import Photo
from ..core.arrays import Floats
from ..core.bases import parse_bases
from ..core.lengths import parse_length_in, parse_size_in
from ..core.refusal import Refusal, quoted
from ..core.table import MAX_MAT_IN, Mat, Table
from ..models.detector import Detector, open_detector
from .storage.lenses import lens_of, saved_lens

if TYPE_CHECKING:
    from ..rules_adapter import Game

FilePath: TypeAlias = str | os.PathLike[str]
FARTHEST_CORNER_PX = 1_000_000
SMALLEST_RECTANGLE_IN, NEAREST_SPOTS_IN = 2, 4
SHORTEST_LENGTH_IN, SHORTEST_LENGTH_PX, MOST_TAPS = 0.5, 20, 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Setup(Reference):
    game: str | None = None
    device: str = "auto"
    weights: Path | None = None
    earlier: Table | None = None
    """The table to bring up to date. Only its models in view change."""

    def given(
        self,
        mat: str | None = None,
        corners: str | ArrayLike | None = None,
        near: str | None = None,
        bases: str | None = None,
        game: str | None = None,
        device: str | None = None,
        weights: FilePath | None = None,
        rectangle: str | None = None,
        lens: str | None = None,
        base: str | Sequence[str] | None = None,
        length: str | Sequence[str] | None = None,
        spot: str | Sequence[str] | None = None,
    ) -> Self:
        """This set-up, changed by what the player typed. None changes nothing. `lens` is a saved profile's name."""
        if near is not None and near not in get_args(Near):
            raise Refusal(f"The near edge is one of {', '.join(get_args(Near))}, not {quoted(near)}.")
        return replace(
            self,
            mat=self.mat if mat is None else Mat.parse(mat),
            corners_px=self.corners_px if corners is None else parse_corners(corners),
            near=cast(Near, near or self.near),
            bases=self.bases if bases is None else parse_bases(bases),
            game=self.game if game is None else _rules(game).id,
            device=device or self.device,
            weights=self.weights if weights is None else Path(weights),
            rectangle_in=self.rectangle_in if rectangle is None else parse_rectangle(rectangle),
            lens=self.lens if lens is None else saved_lens(lens),
            named_bases=tuple(map(parse_named_base, _each(base))) if base else self.named_bases,
            lengths=tuple(map(parse_known_length, _each(length))) if length else self.lengths,
            spots=parse_spots(_each(spot)) if spot else self.spots,
        )

    @property
    def named_game(self) -> str | None:
        """`game`, or else that of the `earlier` table."""
        return self.game or (self.earlier.game if self.earlier else None)

    @property
    def rules(self) -> "Game":
        return _rules(self.named_game or "generic")

    def for_photo(self, photo: Photo) -> Self:
        """Without a lens of its own, it takes the profile saved for the photo's camera."""
        return replace(self, lens=self.lens or lens_of(photo))

    def open_detector(self) -> Detector:
        return open_detector(self.device, self.weights)

    def with_files(
        self,
        lens: Lens | FilePath | None = None,
        known_mat: KnownMat | FilePath | None = None,
        earlier: Table | FilePath | None = None,
    ) -> Self:
        """With these values, or the files that keep them. A `lens` not ending in .json is a saved profile's name."""
        if isinstance(lens, str | os.PathLike):
            lens = Lens.load(lens) if Path(lens).suffix.lower() == ".json" else saved_lens(str(lens))
        if isinstance(known_mat, str | os.PathLike):
            known_mat = KnownMat.load(known_mat)
        if isinstance(earlier, str | os.PathLike):
            earlier = Table.load(earlier)
        return replace(
            self, lens=lens or self.lens, known_mat=known_mat or self.known_mat, earlier=earlier or self.earlier
        )


def parse_rectangle(text: str) -> tuple[float, float]:
    """A size as for a mat, or the name of a paper."""
    size_in = PAPERS_IN.get(text.strip().lower()) or parse_size_in(text)
    if not SMALLEST_RECTANGLE_IN <= min(size_in) <= max(size_in) <= MAX_MAT_IN:
        raise Refusal(
            f"A rectangle of {size_in[0]:g} x {size_in[1]:g} inches is no use: its sides must be "
            f"{SMALLEST_RECTANGLE_IN} to {MAX_MAT_IN} inches. For other units, write 21x29.7cm."
        )
    return size_in


def parse_corners(corners: str | ArrayLike) -> Floats:
    """`X,Y X,Y X,Y X,Y`, or four pairs of numbers. A corner may lie outside the photo, and so be negative."""
    if len(points := _points(corners)) != 4:
        raise Refusal(
            f"Cannot read the corners {quoted(corners)}. Give four X,Y points in pixels: near-left, near-right, "
            "far-right and far-left, like 120,990 1690,1040 1600,100 290,35."
        )
    return points


def parse_named_base(text: str) -> NamedBase:
    """`812,440=32`"""
    place, _, size = text.partition("=")
    if len(points := _points(place)) != 1 or not size.strip() or len(bases := parse_bases(size)) != 1:
        raise Refusal(
            f"Cannot read the base {quoted(text)}. Give a model's place in pixels and its base in mm, "
            "like 812,440=32, 812,440=25x50 or 812,440=35x60oval."
        )
    return NamedBase(tuple(points[0].tolist()), bases[0])


def parse_known_length(text: str) -> KnownLength:
    """`812,440 1300,452=12in`"""
    places, _, length = text.partition("=")
    if len(points := _points(places)) != 2 or not length.strip():
        raise Refusal(
            f"Cannot read the length {quoted(text)}. Give two points in pixels and the length between them, "
            "like 812,440 1300,452=12in."
        )
    if not SHORTEST_LENGTH_IN <= (length_in := parse_length_in(length)) <= MAX_MAT_IN:
        raise Refusal(f"A length of {length_in:g} inches is no use: give {SHORTEST_LENGTH_IN} to {MAX_MAT_IN} inches.")
    if np.linalg.norm(points[1] - points[0]) < SHORTEST_LENGTH_PX:
        raise Refusal(f"The ends of a length must be at least {SHORTEST_LENGTH_PX} pixels apart.")
    start, end = map(tuple, points.tolist())
    return KnownLength((start, end), length_in)


def parse_spots(texts: Sequence[str]) -> tuple[KnownSpot, ...]:
    """Each like `812,440=12.5,30`"""
    pairs = [_points(text.replace("=", " ", 1)) if text.count("=") == 1 else np.empty((0, 2)) for text in texts]
    for text, pair in zip(texts, pairs, strict=True):
        if len(pair) != 2 or abs(pair[1]).max() > MAX_MAT_IN:
            raise Refusal(
                f"Cannot read the spot {quoted(text)}. Give a point in pixels and its place on the table in inches, "
                "like 812,440=12.5,30."
            )
    apart_px, apart_in = np.linalg.norm(np.ptp(pairs, axis=0), axis=1)
    if apart_px < SHORTEST_LENGTH_PX or apart_in < NEAREST_SPOTS_IN:
        raise Refusal(f"Give two spots that are at least {NEAREST_SPOTS_IN} inches apart.")
    return tuple(KnownSpot(tuple(pair[0].tolist()), tuple(pair[1].tolist())) for pair in pairs)


def _rules(game: str) -> "Game":
    """Loading any takes a tenth of a second, which a scan that names no game is spared."""
    from ..rules_adapter import find_game

    return find_game(game)


def _each(texts: str | Sequence[str]) -> Sequence[str]:
    if not isinstance(texts, str) and len(texts) > MOST_TAPS:
        raise Refusal(f"Name up to {MOST_TAPS} bases or lengths, not {len(texts)}.")
    return [texts] if isinstance(texts, str) else texts


def _points(given: str | ArrayLike) -> Floats:
    """(n, 2), or none if they cannot be read."""
    pairs: object = given
    if isinstance(given, str):
        tight = re.sub(r"\s*,\s*", ",", re.sub(r"[();]", " ", given))
        pairs = [pair.split(",") for pair in tight.split()]
    try:
        points = np.array(pairs, float)
    except (TypeError, ValueError):
        points = np.empty(0)
    return points if points.shape[1:] == (2,) and (abs(points) <= FARTHEST_CORNER_PX).all() else np.empty((0, 2))
