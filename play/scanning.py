"""A photo goes in, and a table comes out."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from numpy.typing import ArrayLike

from ..calibration.calibration import Calibration
from ..calibration.known_mat import KnownMat
from ..calibration.lens import Lens
from ..calibration.locate import locate
from ..calibration.reference import View
from ..calibration.saved import checked_again, reuse
from ..capture.photos import Photo, decode_photo, read_photo
from ..core.progress import counting_photos
from ..core.refusal import Refusal
from ..core.table import Mat, Point, Table
from ..vision.detection.finder import Finder
from ..vision.detection.segmentation import Segmentation
from ..vision.detection.uncalibrated import FoundBase, find_bases
from ..vision.levels import Searched
from ..vision.scan import scan as scan_views
from .setup import FilePath, Setup

PhotoSource: TypeAlias = FilePath | bytes | Photo
MOST_PHOTOS = 8


@dataclass(frozen=True, eq=False)
class Scan:
    """A table, with the photo that shows it and the calibration that joins the two."""

    table: Table
    calibration: Calibration = field(repr=False)
    photo: Photo = field(repr=False)
    others: tuple[View, ...] = field(default=(), repr=False)
    """Further photos of the same moment."""
    placed_on: KnownMat | None = field(default=None, repr=False)
    knows_mat: bool = field(default=True, repr=False)
    """False if the table's mat is only a box round the view."""
    origin_in: Point | None = field(default=None, repr=False)
    """For a game's later photo: its frame's, as in `Board`."""
    scene: Segmentation | None = field(default=None, repr=False)
    """What the scene network saw in `photo`."""

    @classmethod
    def reopen(cls, table: Table, photo: PhotoSource, calibration: Calibration | FilePath) -> "Scan":
        """A scan put together again from its saved parts, with no new search for bases."""
        opened = open_photo(photo)
        return cls(table, _reused(calibration, opened, table.mat), opened)

    def corrected(self, table: Table) -> "Scan":
        """The same photo, with a table that the player has put right."""
        _check_mat("calibration", self.calibration.mat, table.mat)
        return replace(self, table=table)

    @cached_property
    def known_mat(self) -> KnownMat:
        """All that has been seen of the mat, on which later photos can be placed."""
        known = self.placed_on or KnownMat.of(self.photo.pixels, self.calibration)
        for view in (View(self.photo, self.calibration), *self.others):
            known = known.extended(view.photo.pixels, view.calibration)
        return known

    @property
    def corners_px(self) -> list[tuple[float, float]]:
        """The mat's corners in the upright photo: near-left, near-right, far-right, far-left."""
        return [(x, y) for x, y in self.photo.to_file_px(self.calibration.corners_px).round(1).tolist()]


def scan(
    photo: PhotoSource | Sequence[PhotoSource],
    mat: str | None = None,
    *,
    corners: ArrayLike | None = None,
    near: str = "bottom",
    bases: str | None = None,
    game: str | None = None,
    calibration: Calibration | FilePath | None = None,
    device: str = "auto",
    weights: FilePath | None = None,
    rectangle: str | None = None,
    lens: Lens | FilePath | None = None,
    known_mat: KnownMat | FilePath | None = None,
    update: Table | FilePath | None = None,
    base: str | Sequence[str] | None = None,
    length: str | Sequence[str] | None = None,
) -> Scan:
    """Measure the table in a photo, given as a path or as the file's bytes, or in a list of photos.

    The arguments are those of `tapeless scan`.
    """
    setup = Setup().given(mat, corners, near, bases, game, device, weights, rectangle, base=base, length=length)
    return scan_with(setup.with_files(lens, known_mat, update), photo, calibration)


def scan_with(
    setup: Setup, photo: PhotoSource | Sequence[PhotoSource], saved: Calibration | FilePath | None = None
) -> Scan:
    """Every way of scanning. Several photos are of one moment, and the first is the one that is drawn on."""
    sources = [photo] if isinstance(photo, str | os.PathLike | bytes | Photo) else list(photo)
    if not 1 <= len(sources) <= MOST_PHOTOS:
        raise Refusal(f"A table is made from 1 to {MOST_PHOTOS} photos, not {len(sources)}.")
    setup = _with_its_mat(setup)
    with ThreadPoolExecutor(1) as meanwhile:
        detector = meanwhile.submit(setup.open_detector)
        finders = [Finder(open_photo(source), detector.result) for source in sources]
        first, *others = views = _located(setup, finders, saved)
    calibration = first.calibration
    is_placed = calibration.by("known mat") or calibration.by("corner cards")
    has_taps = setup.corners_px is not None and not calibration.has_own_frame
    if setup.earlier and not (is_placed or has_taps or saved is not None):
        raise Refusal.of("update_unplaced", method=calibration.method)
    searched = [(finder, view.calibration) for finder, view in zip(finders, views, strict=True)]
    table = _updated(setup.earlier, searched, setup) if setup.earlier else scan_views(searched, setup.bases)
    placed_on, knows_mat = (
        setup.known_mat if is_placed else None,
        setup.mat is not None or not calibration.has_own_frame,
    )
    if setup.named_game:
        table = table.but(game=setup.rules.id)
    return Scan(table, calibration, first.photo, tuple(others), placed_on, knows_mat, scene=finders[0].scene)


def _with_its_mat(setup: Setup) -> Setup:
    """A known mat and an earlier table each bring their size."""
    for what, source in (("known mat", setup.known_mat), ("earlier table", setup.earlier)):
        if source:
            _check_mat(what, source.mat, setup.mat or source.mat)
            setup = replace(setup, mat=source.mat)
    return setup


def _updated(table: Table, views: Sequence[Searched], setup: Setup) -> Table:
    from ..vision.top_view import Shot
    from ..vision.tracking.close_ups import updated

    for finder, calibration in counting_photos(views[::-1]):  # the first is the one that is drawn on
        _check_mat("earlier table", table.mat, calibration.mat)
        found = scan_views([(finder, calibration)], setup.bases, table.terrain)
        table = updated(table, found, Shot(finder.photo, calibration, finder.scene))
    return table


def detect(photo: PhotoSource, *, device: str = "auto", weights: FilePath | None = None) -> list[FoundBase]:
    """Each base in a photo, in the upright photo's pixels. No mat need be in view."""
    setup = Setup().given(device=device, weights=weights)
    with ThreadPoolExecutor(1) as meanwhile:
        detector = meanwhile.submit(setup.open_detector)
        return find_bases(Finder(open_photo(photo), detector.result))


def open_photo(photo: PhotoSource) -> Photo:
    if isinstance(photo, Photo):
        return photo
    return decode_photo(photo, "The photo") if isinstance(photo, bytes) else read_photo(photo)


def _located(setup: Setup, found: Sequence[Finder], saved: Calibration | FilePath | None) -> list[View]:
    photos = [each.photo for each in found]
    if saved is not None:
        if setup.corners_px is not None or setup.near != "bottom":
            raise Refusal("A saved calibration already fixes the corners and the near edge. Give it or them.")
        if len(photos) > 1 or setup.known_mat:
            raise Refusal("A saved calibration is for one photo from a fixed camera. Leave it out here.")
        reused = _reused(saved, photos[0], setup.mat)
        return [View(photos[0], checked_again(reused, photos[0], found[0], setup.bases))]
    if setup.known_mat and setup.corners_px is not None:
        raise Refusal("A known mat is matched by its pattern, and needs no corners. Give it or them.")
    if len(photos) == 1:
        return [locate(photos[0], found[0], setup.for_photo(photos[0]))]
    from ..calibration.multiview.together import locate_together

    setups = [(setup.untapped() if index else setup).for_photo(photo) for index, photo in enumerate(photos)]
    return locate_together(photos, found, setups)


def _reused(saved: Calibration | FilePath, photo: Photo, mat: Mat | None) -> Calibration:
    calibration = saved if isinstance(saved, Calibration) else Calibration.load(saved)
    if mat is not None:
        _check_mat("calibration", calibration.mat, mat)
    return reuse(calibration, photo.pixels)


def _check_mat(what: str, its: Mat, given: Mat) -> None:
    if not its.is_like(given):
        raise Refusal.of("other_mat", what=what, mat=its, given=given)
