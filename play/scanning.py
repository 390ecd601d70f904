"""A photo goes in, and a table comes out."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..calibration.calibration import Calibration
from ..calibration.mat import calibrate, reuse
from ..core.refusal import Refusal
from ..core.table import Mat, Table
from ..models.detector import open_detector
from ..vision.detect import FoundBase, find_bases
from ..vision.photos import Photo, decode_photo, read_photo
from ..vision.scan import scan_table
from .setup import Setup

FilePath: TypeAlias = str | os.PathLike[str]
PhotoSource: TypeAlias = FilePath | bytes | Photo
SAME_MAT_IN = 0.01


@dataclass(frozen=True, eq=False)
class Scan:
    """A table, with the photo that shows it and the calibration that joins the two."""

    table: Table
    calibration: Calibration = field(repr=False)
    photo: Photo = field(repr=False)

    @classmethod
    def reopen(cls, table: Table, photo: PhotoSource, calibration: Calibration | FilePath) -> "Scan":
        """A scan put together again from its saved parts, with no new search for bases."""
        opened = _open(photo)
        return cls(table, _reused(calibration, opened, table.mat), opened)

    def corrected(self, table: Table) -> "Scan":
        """The same photo, with a table that the player has put right."""
        _check_mat(self.calibration, table.mat)
        return Scan(table, self.calibration, self.photo)

    @property
    def corners_px(self) -> list[tuple[float, float]]:
        """The mat's corners in the upright photo: near-left, near-right, far-right, far-left."""
        return [(x, y) for x, y in self.photo.to_file_px(self.calibration.corners_px).round(1).tolist()]


def scan(
    photo: PhotoSource,
    mat: str | None = None,
    *,
    corners: ArrayLike | None = None,
    near: str = "bottom",
    bases: str | None = None,
    game: str = "generic",
    calibration: Calibration | FilePath | None = None,
    device: str = "auto",
    weights: FilePath | None = None,
) -> Scan:
    """Measure the table in a photo, given as a path or as the file's bytes.

    The arguments are those of `tapeless scan`. `mat` may be left out only when a `calibration` is reused.
    """
    return scan_with(Setup().given(mat, corners, near, bases, game, device, weights), photo, calibration)


def scan_with(setup: Setup, photo: PhotoSource, saved: Calibration | FilePath | None = None) -> Scan:
    with ThreadPoolExecutor(1) as meanwhile:
        detector = meanwhile.submit(open_detector, setup.device, setup.weights)
        opened = _open(photo)
        calibration = _calibrated(setup, opened, saved)
    table = scan_table(opened, calibration, detector.result(), setup.bases)
    return Scan(table.but(game=setup.game), calibration, opened)


def detect(photo: PhotoSource, *, device: str = "auto", weights: FilePath | None = None) -> list[FoundBase]:
    """Each base in a photo, in the upright photo's pixels. No mat need be in view."""
    setup = Setup().given(device=device, weights=weights)
    with ThreadPoolExecutor(1) as meanwhile:
        detector = meanwhile.submit(open_detector, setup.device, setup.weights)
        opened = _open(photo)
    return [_in_file_px(base, opened) for base in find_bases(opened, detector.result())]


def _open(photo: PhotoSource) -> Photo:
    if isinstance(photo, Photo):
        return photo
    return decode_photo(photo, "The photo") if isinstance(photo, bytes) else read_photo(photo)


def _calibrated(setup: Setup, photo: Photo, saved: Calibration | FilePath | None) -> Calibration:
    if saved is not None:
        if setup.corners_px is not None or setup.near != "bottom":
            raise Refusal("A saved calibration already fixes the corners and the near edge. Give it or them.")
        return _reused(saved, photo, setup.mat)
    if setup.mat is None:
        raise Refusal("The mat's size is missing. Give it like --mat 72x48, 6x4ft or 180x120cm.")
    corners_px = None if setup.corners_px is None else photo.from_file_px(setup.corners_px)
    return calibrate(photo.pixels, setup.mat, corners_px=corners_px, near=setup.near, focal_px=photo.focal_px)


def _reused(saved: Calibration | FilePath, photo: Photo, mat: Mat | None) -> Calibration:
    calibration = saved if isinstance(saved, Calibration) else Calibration.load(saved)
    if mat is not None:
        _check_mat(calibration, mat)
    return reuse(calibration, photo.pixels)


def _check_mat(calibration: Calibration, mat: Mat) -> None:
    made = calibration.mat
    if not np.allclose((mat.width_in, mat.depth_in), (made.width_in, made.depth_in), atol=SAME_MAT_IN):
        raise Refusal(
            f"The calibration is for a mat of {made.width_in:g} x {made.depth_in:g} inches, "
            f"not {mat.width_in:g} x {mat.depth_in:g}."
        )


def _in_file_px(base: FoundBase, photo: Photo) -> FoundBase:
    if photo.reduction == 1:
        return base
    centre, *outline = photo.to_file_px([(base.x_px, base.y_px), *base.outline_px]).round(2).tolist()
    return base.but(x_px=centre[0], y_px=centre[1], outline_px=tuple(map(tuple, outline)))
