"""Finds vehicles with no base in a segmentation, each as the rectangle of its hull."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...calibration.orthophoto import Pyramid
from ...core.arrays import Floats, Ints, Mask
from ...core.categories import CATEGORIES, FOOTPRINTS
from ...models.detections import FAINT, KINDS, LIKELY, RAYS, Detections
from ...models.proposals import unit_rims
from ...models.scene import SceneNetwork
from ..rectangles import Rectangle
from .segmentation import OVERLAP_PX, TILE_PX, Segmentation, Tile

HULL, CORE, VEHICLE = FOOTPRINTS.index("hull"), FOOTPRINTS.index("hull core"), CATEGORIES.index("vehicle")
CELLS, SOME, HALF = 320, 0.25, 0.45
"""The photo is sampled at so many cells along its longer side. The others are the chances at which a map is cut."""
HULL_PX, LEAST_GAIN, MOST_GAIN = 56, 1.15, 2.2
"""A closer look shows a hull about so thick, within these gains on the first."""
FIRST_PIXELS, MOST_PIXELS, BORNE_OUT = 350_000, 1_000_000, 0.6
"""Closer looks go past the first limit only if most of them have shown a vehicle with this chance."""
HINT, SURE_VEHICLE, SECONDED, IN_COMPANY, ALONE = 0.02, 0.7, 1.0, 1.6, 5.0
"""Rocks, sheds and tape measures pass for hulls. So a vehicle's chance is raised to a power: low if the detector gives
a hint of a hull there too, higher if only another vehicle is so seconded, and highest if none is."""
EDGE = 0.58
"""A hull ends at this share of its peak."""
DIP, LEAST_CORE = 0.5, 0.2
"""As shares of a core's peak, and of the highest. A turret or a cab dents a core, but between two there is little."""
SMALLEST_IN, LARGEST_IN = 0.5, 12.0


def with_closer_looks(scene: Segmentation, photo: Pyramid, network: SceneNetwork) -> Segmentation:
    if not (tiles := list(_closer_tiles(scene, photo.level(0).shape[1::-1]))):
        return scene
    count = int((np.cumsum([math.prod(tile.size_px) for tile in tiles]) < FIRST_PIXELS).sum())
    closer = scene.with_tiles(tiles[:count], photo, network)
    chances = [(each.footprints[..., CORE] * each.categories[..., VEHICLE]).max() for each in closer.maps[-count:]]
    return closer.with_tiles(tiles[count:], photo, network) if np.median(chances) > BORNE_OUT else closer


def _closer_tiles(scene: Segmentation, size_px: tuple[int, int]) -> Iterator[Tile]:
    """Round each place where vehicles may stand, the likeliest first."""
    points_px, step_px = _cells(size_px)
    hulls = scene.at(points_px, "footprints")[..., HULL]
    count, places, boxes, _ = cv2.connectedComponentsWithStats((hulls > SOME).astype(np.uint8))
    thickness_px, pixels = 2 * step_px * cv2.distanceTransform((places > 0).astype(np.uint8), cv2.DIST_L2, 3), 0
    for place in sorted(range(1, count), key=lambda place: -hulls[places == place].max()):
        low, sides, thick_px = *boxes[place, :4].reshape(2, 2) * step_px, thickness_px[places == place].max()
        before = scene.zoom_at(low + sides / 2)
        zoom = min(HULL_PX / thick_px, MOST_GAIN * before)
        own_px = np.r_[low, low + sides] + np.array([-0.5, -0.8, 0.5, 0.5]) * thick_px
        tile = Tile.of(own_px, zoom, size_px, 3 * OVERLAP_PX)
        is_worth_it = zoom > LEAST_GAIN * before and thick_px * before > 14 and max(tile.size_px) < 1.3 * TILE_PX
        if is_worth_it and (pixels := pixels + math.prod(tile.size_px)) < MOST_PIXELS:
            yield tile


def find_vehicles(scene: Segmentation, camera: Camera) -> Detections:
    """In inches. Each cell of the hulls' map goes to the nearest core, and gives that hull's moments on the table."""
    points_px, _ = _cells(camera.size_px)
    footprints = scene.at(points_px, "footprints")
    count, places = cv2.connectedComponents((footprints[..., HULL] > HALF).astype(np.uint8))
    each = (_hulls_in(scene, camera, points_px, footprints, places == place) for place in range(1, count))
    found = sum(each, Detections())
    return found[(found.widths > SMALLEST_IN) & (found.lengths < LARGEST_IN)]


def _hulls_in(scene: Segmentation, camera: Camera, points_px: Floats, footprints: Floats, place: Mask) -> Detections:
    points_in, (hulls, cores) = camera.to_table(points_px[place]), footprints[place][:, [HULL, CORE]].T
    if not np.isfinite(areas := 1 / camera.px_per_in(points_in).prod(axis=1)).all():
        return Detections()
    close, wide = (each.at(points_px[place], "categories")[:, VEHICLE] for each in (scene, scene.wide or scene))
    owners = _nearest_cores(np.where(place, footprints[..., CORE].clip(0), 0), np.nonzero(place), points_in)

    def hull(own: Mask) -> Detections:
        chance = math.cbrt(close[own].mean() * wide[own].mean() * cores[own].max())
        firm = own & (hulls > EDGE * hulls[own].max())
        return _rectangle(points_in[firm], areas[firm], chance) if firm.sum() > 4 else Detections()

    return sum((hull(owners == owner) for owner in np.unique(owners)), Detections())


def with_vehicles(found: Detections, vehicles: Detections) -> Detections:
    """The detector's hulls give way to the scene network's, but lend their sharper outline where the two agree."""
    hulls = found[(is_hull := found.kinds == KINDS.index("hull")) & (found.scores > LIKELY) & (found.weights >= 0.5)]
    centres, rims = vehicles.centres.copy(), vehicles.rims.copy()
    apart = np.linalg.norm(vehicles.centres[:, None] - hulls.centres, axis=2) / vehicles.widths[:, None]
    unlike = abs(np.log(vehicles.lengths[:, None] / hulls.lengths))
    for vehicle, hull in np.argwhere((apart < 0.25) & (unlike < 0.25))[::-1]:
        centres[vehicle], rims[vehicle] = hulls.centres[hull], hulls.rims[hull]
    hints = found.centres[found.kind_scores[:, KINDS.index("hull")] > HINT]
    is_seconded = (np.linalg.norm(vehicles.centres[:, None] - hints, axis=2) < vehicles.widths[:, None] / 2).any(axis=1)
    has_vehicles = (is_seconded & (vehicles.scores > SURE_VEHICLE)).any()
    scores = vehicles.kind_scores ** np.where(is_seconded, SECONDED, IN_COMPANY if has_vehicles else ALONE)[:, None]
    vehicles = replace(vehicles, centres=centres, rims=rims, kind_scores=scores)
    every = found[~is_hull] + vehicles[vehicles.scores > FAINT]
    return every[np.argsort(-every.scores, kind="stable")]


def _cells(size_px: tuple[int, int]) -> tuple[Floats, float]:
    step_px = max(size_px) / CELLS
    return np.stack(np.meshgrid(*(np.arange(step_px / 2, side, step_px) for side in size_px)), -1), step_px


def _nearest_cores(cores: Floats, cells: tuple[Ints, ...], points_in: Floats) -> Ints:
    """A peak is a core of its own if every way from it to a higher one dips far."""
    heights, numbers = cores[cells], np.zeros(len(points_in), int)
    is_peak = (cv2.dilate(cores, np.ones((3, 3)))[cells] == heights) & (heights >= LEAST_CORE * heights.max())
    for peak in np.flatnonzero(is_peak):
        islands = cv2.connectedComponents((cores >= DIP * heights[peak]).view(np.uint8))[1][cells]
        if heights[is_own := islands == islands[peak]].argmax() == is_own[:peak].sum():
            numbers[is_own] = peak + 1
    seeds = (seeds := np.flatnonzero(numbers))[:: len(seeds) // 300 + 1]
    return np.asarray(numbers[seeds[np.linalg.norm(points_in[:, None] - points_in[seeds], axis=2).argmin(axis=1)]])


def _rectangle(points_in: Floats, areas: Floats, chance: float) -> Detections:
    hull, scores = Rectangle.fitted(points_in, areas), chance * np.eye(len(KINDS))[[KINDS.index("hull")]]
    rim_in = hull.placed(unit_rims(RAYS, 0)[0][1])
    return Detections(hull.centre[None], rim_in[None], scores, np.ones(1), np.full(1, chance))
