"""Scans one photo at one height: on the mat, or on the top of some terrain."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import TypeAlias

import numpy as np

from ..calibration.calibration import Calibration
from ..calibration.reference import View
from ..core.bases import Base, Round
from ..core.looks import packed
from ..core.refusal import Refusal
from ..core.table import MAX_MODELS, MOST_PX, Footing, Model, ScanReport, Table, Terrain, Unit
from ..models.parameters import Parameters
from .detection.finder import Finder
from .detection.tiling import Box
from .fitting.checks import flag_odd_sizes, view_advice
from .fitting.description import hex_colour
from .fitting.footprints import Footprint, centres_in
from .fitting.scoring import SURE, misread_in
from .fitting.units import propose_units
from .sides import propose_sides
from .sightlines import HEIGHT_PER_WIDTH, HIGHEST_SHARE, places_in

Searched: TypeAlias = tuple[Finder, Calibration]
"""A view, with the networks' work on its photo."""

LEAST_HEIGHT_ERROR_IN, HEIGHT_ERROR_SHARES = 0.6, ((32, 60), (0.5, 0.75))
"""Of a figure's height that is guessed from its base, by that base's width in mm. A large base may hold a gun or a
giant. A raised spear or banner can reach higher."""
HULL_HEIGHT_PER_WIDTH, HULL_ERROR_SHARE = 0.7, 0.45


def scan_level(view: Searched, bases: Sequence[Base], z_in: float, within_in: Sequence[Box] | None = None) -> Table:
    """What would stand on the table, or in those parts of it, if everything seen there were at that height."""
    finder, calibration = view
    camera, detector = calibration.camera.with_origin((0, 0, z_in)), finder.detector
    if z_in >= HIGHEST_SHARE * calibration.camera.eye_in[2]:
        return Table(mat=calibration.mat)
    if within_in is None:
        finder.segment(camera, calibration.box_in)
    found = finder.detections(camera, calibration.box_in, within_in)
    fitter = replace(finder.fitter(camera), is_on_terrain=z_in > 0)
    footprints = fitter.models(found, bases, finder.named)
    sure = [footprint for footprint in footprints if footprint.belief >= SURE]
    if len(sure) > MAX_MODELS:
        raise Refusal.of("too_many_models", count=len(sure), most=MAX_MODELS)
    for unit in (units := propose_units(sure)):
        flag_odd_sizes(unit, camera)
    for footprint in (doubtful := footprints[len(sure) :][:MAX_MODELS]):
        footprint.doubts.add("faint")
    model = partial(as_model, calibration, detector.parameters, z_in)
    numbers = count(1)
    members = [[model(f"m{next(numbers)}", f"u{n}", each, unit) for each in unit] for n, unit in enumerate(units, 1)]
    return Table(
        mat=calibration.mat,
        units=tuple(Unit(id=f"u{number}", side=side) for number, side in enumerate(propose_sides(members), 1)),
        models=tuple(chain(*members)),
        doubtful=tuple(model(f"d{number}", None, each, [each]) for number, each in enumerate(doubtful, 1)),
        scan=ScanReport(
            device=detector.device,
            backend=detector.backend,
            method=calibration.method,
            calibration_error_in=round(calibration.typical_error_in, 3),
            notes=(*calibration.notes, *finder.notes, *view_advice(calibration, len(sure))),
            edges=calibration.edges,
        ),
    )


def seen_in(table: Table, view: View) -> Table:
    """With the photo's name, and the place in it of each model and each piece of terrain."""
    camera, photo = view.calibration.camera, view.photo

    def placed(models: Sequence[Model]) -> tuple[Model, ...]:
        pixels = photo.to_file_px(camera.to_photo(places_in(models))).round(1).tolist()
        shown = zip(models, pixels, camera.sees(places_in(models)), strict=True)
        return tuple(model.but(seen_px=tuple(pixel) if shows else None) for model, pixel, shows in shown)

    def outlined(piece: Terrain) -> Terrain:
        pixels = photo.to_file_px(camera.to_photo(piece.outline_in)).round(1)
        shows = camera.sees(piece.outline_in).any() and (abs(pixels) < MOST_PX).all()
        return piece.but(seen_px=tuple(map(tuple, pixels.tolist())) if shows else None)

    report, terrain = table.scan and table.scan.but(photo=photo.name), tuple(map(outlined, table.terrain))
    return table.but(models=placed(table.models), doubtful=placed(table.doubtful), terrain=terrain, scan=report)


def as_model(
    calibration: Calibration,
    parameters: Parameters,
    z_in: float,
    name: str,
    unit: str | None,
    footprint: Footprint,
    comrades: Sequence[Footprint],
) -> Model:
    """Of the sides that could be its front, it takes the one that looks most nearly at the table's other half."""
    base, shared_in = footprint.base, float(calibration.error_in(footprint.centre_in))
    towards_deg = 270 if centres_in(comrades)[:, 1].mean() > calibration.mat.depth_in / 2 else 90
    turn_deg = math.remainder(footprint.angle_deg - towards_deg, 90 if base.width_mm == base.depth_mm else 180)
    height_in = (HULL_HEIGHT_PER_WIDTH if footprint.is_hull else HEIGHT_PER_WIDTH) * float(footprint.sides_in.min())
    share = float(np.interp(min(base.width_mm, base.depth_mm), *HEIGHT_ERROR_SHARES))
    share = HULL_ERROR_SHARE if footprint.is_hull else share
    place_in = parameters.place_sigmas_95 * footprint.sigma_in
    size_mm = footprint.oversize * math.sqrt(base.width_mm * base.depth_mm)
    return Model(
        id=name,
        unit=unit,
        x_in=round(float(footprint.centre_in[0]), 3),
        y_in=round(float(footprint.centre_in[1]), 3),
        z_in=round(z_in, 3),
        facing_deg=None if isinstance(base, Round) else round(towards_deg + turn_deg, 1) % 360,
        facing_guessed=not isinstance(base, Round),
        facing_error_deg=round(min(45.0, parameters.angle_sigmas_95 * footprint.angle_sigma_deg), 1),
        base=base,
        other_base=footprint.other_base if "size" in footprint.doubts else None,
        height_in=round(height_in, 2),
        height_error_in=round(max(LEAST_HEIGHT_ERROR_IN, share * height_in), 2),
        error_in=round(math.hypot(place_in, misread_in(footprint, comrades), shared_in), 3),
        shared_error_in=round(shared_in, 3),
        seen_from_in=tuple(calibration.camera.eye_in.round(2).tolist()),
        footing=Footing(
            size_mm=None if footprint.is_hull else round(size_mm / (1 - z_in / calibration.camera.eye_in[2]), 1),
            on_terrain=round(footprint.on_terrain, 2),
        ),
        block=None if footprint.block is None else f"b{footprint.block}",
        looks=packed(footprint.looks),
        paint=hex_colour(footprint.paint),
        doubts=tuple(sorted(footprint.doubts)),
    )
