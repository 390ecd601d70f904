"""Square crops of random tables, with labels: what the network learns from."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..calibration.camera import Camera
from ..core.arrays import Floats
from ..core.lengths import MM_PER_IN
from ..core.table import Mat
from .armies import hovering_troops, random_troops
from .chance import Chance
from .club import place_ornate_kit, place_standing_crop
from .club_tables import furnish_club
from .clutter import place_clutter, reach_in
from .labels import Example, Label, label_of
from .lookalikes import place_lookalike, stand_airships, stand_hero
from .melees import coin_troops, landscaped, stand_brigade, stand_melee, varied_troops
from .mid_game import mark_wounds, repaint, stand_horde, stand_in_cover
from .photography import SAMPLES, footprint_areas_px, shown
from .scene import SIDES, Scene
from .solids import point
from .staging import Stage, stage
from .tables import add_loner, add_random_unit, add_terrain, empty_table, new_army
from .terrain import print_wreckage
from .tracer import trace
from .units import stand_block, stand_loose
from .vehicles import stand_column

SIDE_PX = 448
MOST_MODELS = 70
LONERS_ODDS = 0.15
"""Of a crop with only a few unlike models, which teaches the network not to lean on the rest of a unit."""
CLUB_ODDS, HOVERING_ODDS, MELEE_ODDS, BRIGADE_ODDS, REGIMENT_ODDS = 0.45, 0.1, 0.42, 0.16, 0.18
SKIRMISH_ODDS, ORNAMENT_ODDS = 0.3, 0.15
COVER_ODDS, HORDE_ODDS, COLUMN_ODDS, COIN_ODDS, AIRSHIP_ODDS, STANDING_CROP_ODDS = 0.3, 0.22, 0.2, 0.12, 0.08, 0.04
COUNTER_ODDS, REPAINTED_ODDS, BRIGHT_ODDS = 0.3, 0.5, 0.5
MAT_IN = 160
MIDDLE = point(1, 1) * MAT_IN * MM_PER_IN / 2


def centred_within(labels: Iterable[Label], side_px: int) -> list[Label]:
    return [label for label in labels if label.centre_px.min() > 0 and label.centre_px.max() < side_px - 1]


class StagedCrop(NamedTuple):
    """Laid out, but not yet traced. It has a label and a footprint's area for every model, in view or not."""

    stage: Stage
    labels: list[Label]
    areas_px: Floats

    def traced(self) -> Example:
        """Free of blur and noise. A model is labelled when its centre is in the picture and enough of it shows."""
        pixels, owners = trace(self.stage)
        return Example(pixels, centred_within(compress(self.labels, shown(owners, self.areas_px)), len(pixels)))


def staged_crop(seed: int | str, side_px: int = SIDE_PX, realistic: bool = True) -> StagedCrop:
    scene, camera = laid_out_crop(seed, side_px, realistic)
    labels = [label_of(model, camera) for model in scene.models]
    return StagedCrop(stage(scene, camera, SAMPLES), labels, footprint_areas_px(scene, camera))


def laid_out_crop(
    seed: int | str, side_px: int = SIDE_PX, realistic: bool = True, lookalikes: int = 0
) -> tuple[Scene, Camera]:
    """A 25 mm base spans 14 to 78 pixels, mostly 22 to 50, seen from overhead to 70 degrees off vertical."""
    scene = empty_table(seed, Mat(width_in=MAT_IN, depth_in=MAT_IN), realistic, visible_edge=False)
    chance = scene.chance
    span = side_px * 25 / math.sqrt(chance.log_uniform(12, 105) * chance.log_uniform(16, 58))
    camera = crop_camera(chance, side_px, span)
    if chance.odds(0.3):
        reaches = [chance.uniform(0.1, 0.6) * span if chance.odds(0.3) else 1e5 for _ in range(4)]
        left, near, right, far = MIDDLE[0] + np.multiply(reaches, (-1, -1, 1, 1))
        scene.ground = scene.ground._replace(edges=(left, near, right, far))
    for _ in range(lookalikes):
        chance.pick(place_ornate_kit, place_lookalike, place_lookalike, stand_hero)(scene, spot_in_view(chance, camera))
    _fill(scene, camera, square_feet=min((span / 300) ** 2 / math.cos(math.radians(camera.lean_deg)), 9))
    if realistic and chance.odds(COUNTER_ODDS):
        mark_wounds(scene)
    if realistic and chance.odds(REPAINTED_ODDS):
        repaint(scene)
    if chance.odds(BRIGHT_ODDS):  # as a phone exposes
        scene.light = scene.light._replace(brightness=chance.uniform(1, 2.1))
    return scene, camera


def crop_camera(chance: Chance, side_px: int, span: float) -> Camera:
    lean = math.radians(chance.uniform(*chance.pick((0, 12), (0, 35), (25, 55), (35, 62), (40, 70))))
    roll_deg = chance.uniform(0, 360) if lean < 0.6 or chance.odds(0.08) else chance.gauss(0, 9)
    distance = max(chance.uniform(600, 2400), span)
    eye = MIDDLE + distance * point(0, -math.sin(lean), math.cos(lean))
    focal_px = side_px * distance / span
    return Camera.looking_at(MIDDLE / MM_PER_IN, eye / MM_PER_IN, (side_px, side_px), focal_px, roll_deg)


def spot_in_view(chance: Chance, camera: Camera) -> Floats:
    """On the table, in the picture or just outside it."""
    width, height = camera.size_px
    ray = camera.rays((chance.uniform(-20, width + 20), chance.uniform(-20, height + 40)))
    x_in, y_in, _ = camera.eye_in + ray * camera.eye_in[2] / max(-ray[2], 0.12)
    return point(x_in, y_in) * MM_PER_IN


def add_hard_cases(scene: Scene, spot: Callable[[], Floats]) -> None:
    """Perhaps none. They go on an empty table, so that there is room for them."""
    chance = scene.chance
    if chance.odds(REGIMENT_ODDS):
        _stand_regiment(scene, spot)
    if chance.odds(HOVERING_ODDS):
        stand_loose(scene, hovering_troops(chance, new_army(scene, SIDES[0])), spot(), chance.angle())
    if chance.odds(MELEE_ODDS):
        stand_melee(scene, (spot() + spot()) / 2)
    for _ in range(chance.randint(1, 3) * chance.odds(BRIGADE_ODDS)):
        stand_brigade(scene, spot())
    if chance.odds(ORNAMENT_ODDS):
        place_ornate_kit(scene, spot())
    for _ in range(chance.randint(1, 4) * chance.odds(SKIRMISH_ODDS)):
        troops = landscaped(chance, varied_troops(chance, new_army(scene, SIDES[0])))
        stand_loose(scene, replace(troops, count=min(troops.count, chance.pick(1, 1, 3, 6))), spot(), chance.angle())


def _stand_regiment(scene: Scene, spot: Callable[[], Floats]) -> None:
    chance = scene.chance
    troops = random_troops(chance, new_army(scene, SIDES[0]), square=True, realistic=True)
    count = chance.randint(8, 30) if troops.base.depth_mm <= 30 else chance.randint(3, 10)
    stand_block(scene, replace(troops, count=count), (spot() + spot()) / 2, chance.angle())


def _add_rare_cases(scene: Scene, spot: Callable[[], Floats]) -> None:
    """Perhaps none."""
    chance = scene.chance
    if chance.odds(REGIMENT_ODDS):
        _stand_regiment(scene, spot)
    for odds, add in (
        (COLUMN_ODDS, lambda scene, at: stand_column(scene, new_army(scene, SIDES[0]), at)),
        (COVER_ODDS, stand_in_cover),
        (AIRSHIP_ODDS, stand_airships),
        (STANDING_CROP_ODDS, place_standing_crop),
        (HORDE_ODDS, stand_horde),
        (COIN_ODDS, lambda scene, at: stand_loose(scene, coin_troops(chance, new_army(scene, SIDES[0])), at, 0)),
    ):
        if chance.odds(odds):
            add(scene, (spot() + spot()) / 2)


def _fill(scene: Scene, camera: Camera, square_feet: float) -> None:
    chance, spot = scene.chance, partial(spot_in_view, scene.chance, camera)

    def some(fewest_a_foot: float, most_a_foot: float, more: float) -> range:
        return range(int(square_feet * chance.uniform(fewest_a_foot, most_a_foot) + more))

    armies, ranked = [new_army(scene, SIDES[0]) for _ in range(3)], chance.odds(0.45)
    if scene.realistic:
        for add in chance.sample([add_hard_cases, _add_rare_cases], 2):  # the first has the more room
            add(scene, spot)
    if scene.realistic and chance.odds(LONERS_ODDS):
        for _ in some(0, 6, 1):
            print_wreckage(scene, spot())
        for _ in range(chance.randint(1, 4)):
            add_loner(scene, SIDES[0], spot())
    elif scene.realistic and chance.odds(CLUB_ODDS):
        for _ in some(0, 1, 1):
            place_ornate_kit(scene, spot())
        furnish_club(scene, spot, square_feet, in_close_order=chance.odds(0.4))
    else:
        add_terrain(scene, armies, len(some(0, 2, chance.uniform(0, 2.5))), spot)
        for _ in some(0.5, 3, chance.uniform(2, 7)) if chance.odds(0.96) else ():
            if len(scene.models) < MOST_MODELS:
                add_random_unit(scene, chance.choice(armies), spot(), ranked)
    for _ in some(0, 2.5, chance.uniform(0, 3)):
        place_clutter(scene, spot())
    if chance.odds(0.04):
        x_in, y_in, _ = spot() / MM_PER_IN
        reach_in(scene, (x_in, y_in), chance.uniform(0, 360))
