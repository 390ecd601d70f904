"""Several photos of one table, taken from different sides while nothing moved, made into one table."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...core.advice import Advice
from ...core.arrays import Floats, Mask
from ...core.bases import Base
from ...core.lengths import MM_PER_IN
from ...core.progress import counting_photos
from ...core.refusal import Refusal
from ...core.table import Mat, Model, ScanReport, Table, Terrain, own_error_in
from ..appearance import with_doubt
from ..fitting.footprints import groups
from ..levels import Searched, scan_level
from ..sightlines import everyone, lean_of, place_at, placed_at, places_in
from ..terrain.standing import top_under
from ..terrain.tops import on_tops
from ..top_view import Shot
from ..tracking.evidence import Evidence, HandheldEvidence
from ..tracking.still import LEAST_PARALLAX, LOWEST_IN, SAME_TOP_IN, SIGMAS_95, Pair, still_pairs
from .contradictions import without_contradictions
from .heights import with_heights
from .joining import in_the_way, joined, without
from .triangulation import triangulated

LEAST_AGREEING, ENOUGH_TO_JUDGE = 0.4, 8
"""If fewer than this share of at least so many models are found again, the photos are of different moments."""
USUALLY_UNCONFIRMED = 0.15
WEAK_ERROR_IN = 0.45
BEYOND_LEVEL_IN, BEYOND_HEIGHTS_IN = 3.0, np.arange(0.5, 6.1, 0.5)
AROUND_TOP_IN = 1.2


def merge_photos(views: Sequence[Searched], bases: Sequence[Base], terrain: Sequence[Terrain]) -> Table:
    """Raised models get their `z_in`, whether or not `terrain` has their piece, and figures their `height_in`."""
    cameras = [calibration.camera for _, calibration in views]
    tables = [on_tops(view, scan_level(view, bases, 0), terrain, bases) for view in counting_photos(views)]
    lone = [model for model in merge_tables(tables, cameras).models if model.seen_from_in is not None]
    tables = [_with_those_beyond(view, table, lone, bases) for view, table in zip(views, tables, strict=True)]
    if tops := _tops(merge_tables(tables, cameras), terrain):
        tables = [on_tops(view, table, [*terrain, *tops], bases) for view, table in zip(views, tables, strict=True)]
    evidence = [
        HandheldEvidence(
            Shot(finder.photo, calibration, finder.scene), None, table.but(terrain=tuple(terrain)), everyone(table)
        )
        for (finder, calibration), table in zip(views, tables, strict=True)
    ]
    merged = without_contradictions(merge_tables(tables, cameras, evidence), evidence)
    photos = [(finder.photo.pixels, calibration.camera) for finder, calibration in views]
    return with_heights(merged.but(terrain=tuple(terrain)), photos)


def merge_tables(tables: Sequence[Table], cameras: Sequence[Camera], photos: Sequence[Evidence] = ()) -> Table:
    """The geometry of `merge_photos`, on each photo's own table. The first one's ids are kept.

    What two photos find is a model, however doubtful each was. Where another photo shows the place and found nothing,
    one that was poorly seen becomes doubtful, and a clear one stays, marked faint. A doubtful one is dropped, unless
    `photos` say that something may hide it.
    """
    merged = tables[0]
    for count, (other, camera) in enumerate(zip(tables[1:], cameras[1:], strict=True), 1):
        merged = _merge_two(merged, cameras[:count], other, camera)

    def deniers(model: Model) -> list[Evidence]:
        """The photos from elsewhere that have its place in view, if one photo alone placed it."""
        return [
            photo
            for camera, photo in zip(cameras, photos or [Evidence()] * len(cameras), strict=True)
            if model.seen_from_in
            and camera.sees(places_in([model]))[0]
            and math.dist(lean_of(model.but(seen_from_in=tuple(camera.eye_in))), lean_of(model)) > LEAST_PARALLAX
        ]

    denied = {m.id: with_doubt(m, "faint") for m in merged.models if deniers(m)}
    weak = [model.but(unit=None) for model in denied.values() if _is_weak(model)]
    absent = [model for model in merged.doubtful if not all(photo.may_hide(model) for photo in deniers(model))]
    merged = without(merged, (model.id for model in (*weak, *absent)))
    return merged.but(
        models=tuple(denied.get(model.id, model) for model in merged.models),
        doubtful=(*merged.doubtful, *weak),
        scan=_report(tables, len(denied) - len(weak)),
    )


def _is_weak(model: Model) -> bool:
    """On renders, nearly all of these that only one photo of two found were not models. A hull is always vague."""
    size = math.sqrt(max(model.base.width_mm, model.base.depth_mm) / MM_PER_IN)
    is_hull = model.footing is not None and model.footing.size_mm is None
    return not is_hull and "raised" not in model.doubts and own_error_in(model) > WEAK_ERROR_IN * size


def _merge_two(table: Table, cameras: Sequence[Camera], other: Table, camera: Camera) -> Table:
    table, other = _aligned(table, other, still_pairs(everyone(table), everyone(other)))
    pairs = still_pairs(everyone(table), everyone(other))
    _check_same_moment(table, cameras, other, camera, pairs)
    results, paired = triangulated(pairs), {pair.ours.id for pair in pairs}
    misread = [model.id for model in table.models if model.id not in paired and in_the_way(model, [*results.values()])]
    return joined(without(table, misread), other, results)


def _check_same_moment(
    table: Table, cameras: Sequence[Camera], other: Table, camera: Camera, pairs: Sequence[Pair]
) -> None:
    in_both = np.any([each.sees(places_in(other.models)) for each in cameras], axis=0)
    expected = min(int(in_both.sum()), int(camera.sees(places_in(table.models)).sum()))
    if expected >= ENOUGH_TO_JUDGE and len(pairs) < LEAST_AGREEING * expected:
        raise Refusal.of("other_moment", number=len(cameras) + 1, count=len(pairs), expected=expected)


def _aligned(table: Table, other: Table, pairs: Sequence[Pair]) -> tuple[Table, Table]:
    """Takes out the smooth difference between two calibrations. The less exact of the two gives way the more."""
    flat = [pair for pair in pairs if pair.z_in == 0]
    if not flat:
        return table, other
    ours, theirs = np.array([(place_at(p.ours, 0), place_at(p.theirs, 0)) for p in flat]).swapaxes(0, 1)
    shared2 = np.median([(p.ours.shared_error_in, p.theirs.shared_error_in) for p in flat], axis=0) ** 2 + 1e-6
    noise2 = np.array([own_error_in(p.ours) ** 2 + own_error_in(p.theirs) ** 2 + 1e-4 for p in flat])
    # Neighbours are misread alike, and a block stands on one tray, so a crowd counts for little more than one model.
    crowds = (np.linalg.norm(ours[:, None] - ours, axis=2) < SAME_TOP_IN[0]).sum(axis=1)
    terms, misses = _terms(ours, table.mat), theirs - ours
    left = misses
    for _ in range(4):
        weights = 1 / (noise2 + SIGMAS_95**2 * (left**2).sum(axis=1) / 4) / np.sqrt(crowds)
        normal = terms.T * weights @ terms + np.eye(terms.shape[1]) / shared2.sum()
        field = np.linalg.solve(normal, terms.T * weights @ misses)
        left = misses - terms @ field
    our_share = shared2[0] / shared2.sum()
    return _shifted(table, field * our_share), _shifted(other, field * (our_share - 1))


def _terms(places: Floats, mat: Mat) -> Floats:
    """(n, 6): a quadratic's terms, which can describe a wrong turn, scale and tilt."""
    x, y = (2 * places / (mat.width_in, mat.depth_in) - 1).T
    return np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])


def _shifted(table: Table, field: Floats) -> Table:
    def shifted(models: Sequence[Model]) -> tuple[Model, ...]:
        places = places_in(models)[:, :2]
        moved = places + _terms(places, table.mat) @ field
        return tuple(placed_at(model, model.z_in, place) for model, place in zip(models, moved, strict=True))

    return table.but(models=shifted(table.models), doubtful=shifted(table.doubtful))


def _with_those_beyond(view: Searched, table: Table, lone: Sequence[Model], bases: Sequence[Base]) -> Table:
    """A model on a roof near the far edge seems to be off the mat. Looks for one behind each that another photo saw."""
    camera, size = view[1].camera, (table.mat.width_in, table.mat.depth_in)
    boxes = []
    for model in lone:
        pixels = camera.to_photo([(*place_at(model, z_in), z_in) for z_in in BEYOND_HEIGHTS_IN])
        beyond = camera.to_table(pixels[~_is_on_mat(camera.to_table(pixels), size)], BEYOND_LEVEL_IN)
        if len(beyond := beyond[_is_on_mat(beyond, size)]):
            (left, near), (right, far) = beyond.min(axis=0) - 0.5, beyond.max(axis=0) + 0.5
            boxes.append((left, near, right, far))
    found = scan_level(view, bases, BEYOND_LEVEL_IN, boxes).models
    extra = [m.but(id=f"beyond {m.id}", unit=None, block=None, doubts=("faint",)) for m in found]
    extra = [model for model in extra if not _is_on_mat(place_at(model, 0), size)]
    return table.but(doubtful=(*table.doubtful, *extra))


def _is_on_mat(places: Floats, size: tuple[float, float]) -> Mask:
    return np.asarray(((places >= 0) & (places <= size)).all(axis=-1))


def _tops(table: Table, terrain: Sequence[Terrain]) -> list[Terrain]:
    """A flat piece under each group of raised models that `terrain` does not account for."""
    raised = [m for m in table.models if m.z_in >= LOWEST_IN and top_under(m, terrain) is None]
    places = places_in(raised)
    first, second = np.triu_indices(len(raised), 1)
    linked = np.linalg.norm((places[first] - places[second]) / SAME_TOP_IN, axis=1) < 1
    tops: list[Terrain] = []
    for group in groups(len(raised), first[linked], second[linked]):
        around = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * AROUND_TOP_IN
        hull = cv2.convexHull((places[group, None, :2] + around).reshape(-1, 2).astype(np.float32))
        height_in = float(np.median(places[group, 2]))
        tops.append(Terrain(id=f"top {len(tops)}", outline_in=hull.reshape(-1, 2).tolist(), height_in=height_in))
    return tops


def _report(tables: Sequence[Table], unconfirmed: int) -> ScanReport | None:
    reports = [table.scan for table in tables if table.scan]
    if len(reports) < 2:
        return tables[0].scan
    # What one photo lacks another may supply, so only advice that holds for them all is kept.
    notes = [note for note in reports[0].notes if all(note in report.notes for report in reports)]
    if unconfirmed > max(2, USUALLY_UNCONFIRMED * len(tables[0].models)):
        notes.append(Advice.of("unconfirmed", count=unconfirmed))
    methods = ", ".join(dict.fromkeys(report.method for report in reports))
    return reports[0].but(
        method=f"{len(reports)} photos: {methods}",
        calibration_error_in=min(report.calibration_error_in for report in reports),
        notes=tuple(notes),
    )
