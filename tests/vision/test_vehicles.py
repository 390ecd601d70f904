"""Hulls from the scene network's maps, which are drawn here."""

import math

import numpy as np
import pytest

from tapeless.calibration.orthophoto import Pyramid, view_from_above
from tapeless.core.categories import CATEGORIES, FOOTPRINTS
from tapeless.models.scene import SceneMaps
from tapeless.vision.detection.segmentation import Segmentation, Tile
from tapeless.vision.detection.vehicles import CORE, FIRST_PIXELS, HULL, VEHICLE, find_vehicles, with_closer_looks

SIZE_PX, PX_PER_IN = (640, 480), 20
CAMERA = view_from_above(0, 24, SIZE_PX, PX_PER_IN)
X, Y = np.moveaxis(CAMERA.to_table(np.stack(np.meshgrid(*map(np.arange, SIZE_PX)), -1)), -1, 0)


def maps_of(hulls, cores):
    categories, footprints = (np.zeros((*hulls.shape, len(names))) for names in (CATEGORIES, FOOTPRINTS))
    categories[..., VEHICLE], footprints[..., HULL], footprints[..., CORE] = hulls, hulls, cores
    return SceneMaps(categories, footprints, categories)


def scene_of(hulls, cores):
    whole = np.array([0.0, 0, *SIZE_PX])
    return Segmentation([Tile(whole, whole, SIZE_PX)], [maps_of(hulls, cores)])


def box(x_in, y_in, width_in, depth_in):
    return (abs(X - x_in) < width_in / 2) & (abs(Y - y_in) < depth_in / 2)


@pytest.mark.parametrize(
    ("depth_in", "peaks", "dip", "centres_in"),
    [
        (2.0, (0.9, 0.9), 0.6, [12]),
        (3.0, (0.9, 0.9), 0.6, [12]),
        (3.0, (0.9, 0.5), 0.35, [12]),
        (2.0, (0.9, 0.9), 0.1, [10.9, 13.1]),
        (3.5, (0.9, 0.4), 0.1, [10.9, 13.1]),
    ],
)
def test_a_dented_core_is_one_hull_and_a_parted_one_is_two(depth_in, peaks, dip, centres_in):
    cores = np.interp(X, (10, 10.9, 11.8, 12.2, 13.1, 14), (0, peaks[0], dip, dip, peaks[1], 0)) * box(12, 12, 4, 1)
    found = find_vehicles(scene_of(box(12, 12, 4.4, depth_in), cores), CAMERA)
    assert sorted(found.centres[:, 0]) == pytest.approx(centres_in, abs=0.15)


class Network:
    """It gives everything the same chance of being a vehicle."""

    def __init__(self, chance):
        self.chance = chance

    def run(self, pictures):
        return [maps_of(*np.full((2, 4, 4), self.chance)) for _ in pictures]


@pytest.mark.parametrize("chance", [0.1, 0.9])
def test_many_likely_hulls_all_get_a_closer_look_only_if_the_first_are_vehicles(chance):
    hulls = sum(box(x_in, y_in, 3, 1.5) for x_in in (4, 12, 20, 28) for y_in in (4, 12, 20))
    scene, photo = scene_of(hulls, hulls), Pyramid(np.zeros((*hulls.shape, 3), np.uint8))
    closer = with_closer_looks(scene, photo, Network(chance))
    pixels = sum(math.prod(tile.size_px) for tile in closer.tiles[1:])
    assert (len(closer.tiles[1:]) == 12, pixels > FIRST_PIXELS) == (chance > 0.5,) * 2
    assert closer.wide is scene


def test_a_hull_whose_core_is_extrapolated_below_nothing_has_no_chance():
    hulls = box(12, 12, 1, 0.8)
    assert (find_vehicles(scene_of(hulls, -0.01 * hulls), CAMERA).scores <= 0).all()


def test_a_missed_base_is_sought_under_a_figure_and_not_all_over_a_rock_that_passes_for_one():
    scene, figure = scene_of(0 * X, 0 * X), np.exp(-((X - 20) ** 2) - (Y - 10) ** 2)
    scene.maps[0].categories[..., CATEGORIES.index("model")] = 0.7 * figure + box(8, 8, 6, 3)
    scene.maps[0].footprints[..., FOOTPRINTS.index("base")] = 0.3 * figure + 0.02
    assert np.linalg.norm(scene.model_places(CAMERA) - (20, 10), axis=1).max() < 0.1
