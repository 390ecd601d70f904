"""Small photos crowded with unlike models and with things that resemble them: what the inspector learns from."""

import math
from dataclasses import replace

import cv2
import numpy as np

from ..calibration.camera import Camera
from ..core.arrays import Floats
from ..core.lengths import MM_PER_IN
from ..core.table import Mat
from .armies import hero_troops, random_troops
from .chance import Chance
from .clutter import place_beside, place_clutter
from .crops import MAT_IN, MIDDLE, add_hard_cases
from .photography import Shot, jpeg_bytes, through_sensor, traced
from .scene import SIDES, Scene
from .solids import point
from .tables import add_terrain, empty_table, new_army
from .terrain import place_based_scenery, print_wreckage
from .units import OFF_TYPE_ODDS, stand_block, stand_loose

SIDE_PX = 448
PX_PER_IN = (24, 62)
SAMPLES = 4
SQUARE_INCHES_A_UNIT = 11
REALISTIC_ODDS, HERO_ODDS = 0.5, 0.6


def crowded_shot(seed: int | str) -> Shot:
    scene = open_ground(seed, REALISTIC_ODDS)
    px_per_in = scene.chance.log_uniform(*PX_PER_IN)
    camera = view_of_middle(scene.chance, px_per_in, SIDE_PX)
    _fill(scene, camera, min((SIDE_PX / px_per_in) ** 2 / math.cos(math.radians(camera.lean_deg)), 450))
    return quick_shot(scene, camera)


def open_ground(seed: int | str, realistic_odds: float) -> Scene:
    """An empty table, too large for its edges to show."""
    scene = empty_table(seed, Mat(width_in=MAT_IN, depth_in=MAT_IN), visible_edge=False)
    if scene.chance.odds(realistic_odds):
        return empty_table(seed, scene.mat, realistic=True, visible_edge=False)
    return scene


def view_of_middle(chance: Chance, px_per_in: float, side_px: int) -> Camera:
    lean, distance_in = math.radians(chance.uniform(*chance.pick((0, 25), (10, 50), (30, 64)))), chance.uniform(28, 80)
    middle = MIDDLE / MM_PER_IN
    eye = middle + distance_in * point(0, -math.sin(lean), math.cos(lean))
    return Camera.looking_at(middle, eye, (side_px, side_px), px_per_in * distance_in, chance.within(30))


def quick_shot(scene: Scene, camera: Camera) -> Shot:
    """Through a camera of its own blur, noise and compression."""
    chance, (sharp, truth) = scene.chance, traced(scene, camera, SAMPLES)
    pixels = through_sensor(sharp, chance.log_uniform(0.5, 1.2), chance.log_uniform(1, 4), chance.getrandbits(32))
    compressed = np.frombuffer(jpeg_bytes(pixels, chance.randint(70, 95)), np.uint8)
    return Shot(np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR_RGB)), camera, truth)


def _fill(scene: Scene, camera: Camera, square_inches: float) -> None:
    chance, units = scene.chance, round(square_inches / SQUARE_INCHES_A_UNIT)

    def spot() -> Floats:
        return point(*camera.to_table([chance.uniform(25, SIDE_PX - 25), chance.uniform(45, SIDE_PX - 25)])) * MM_PER_IN

    for _ in range(2 * scene.realistic):
        add_hard_cases(scene, spot)
    if chance.odds(HERO_ODDS):
        stand_loose(scene, hero_troops(chance, new_army(scene, SIDES[0])), spot(), chance.angle())
    add_terrain(scene, [new_army(scene, SIDES[0])], chance.pick(0, 0, 1, 1, 2), spot)
    for _ in range(chance.randint(0, units // 5 + 1)):
        place_based_scenery(scene, spot())
        place_clutter(scene, spot())
    for _ in range(units // 2 if scene.realistic and chance.odds(0.4) else 0):
        print_wreckage(scene, spot())
    ranked = chance.odds(0.45)
    for _ in range(units * 3 // 2):
        square = ranked != chance.odds(OFF_TYPE_ODDS)
        troops = random_troops(chance, new_army(scene, SIDES[0]), square, scene.realistic, scene.realistic)
        stand, most = (stand_block, chance.randint(4, 14)) if square and ranked else (stand_loose, chance.randint(1, 6))
        models = stand(scene, replace(troops, count=min(troops.count, most)), spot(), chance.angle())
        if models and scene.realistic and chance.odds(0.25):
            place_beside(scene, chance.choice(models))
