"""Lay out whole tables.

>>> scene, camera = lay_out_table(seed=7, rig="webcam")
>>> len(scene.truth().models) >= 45
True
"""

import math
from collections.abc import Callable
from dataclasses import replace

from ..calibration.camera import Camera
from ..core.arrays import Floats
from ..core.bases import Base, Rect
from ..core.lengths import MM_PER_IN
from ..core.refusal import Refusal
from ..core.table import Mat
from .armies import Army, in_dark_paint, miniature_things, random_army, random_troops, troops_on
from .chance import Chance
from .clutter import place_beside, place_clutter
from .ground import ENDLESS, random_ground
from .lighting import club_light, good_light
from .rigs import RIGS, Rig, whole_view
from .scene import SIDES, Miniature, Scene, from_inches
from .solids import polar
from .terrain import place_platform, place_scenery, print_wreckage
from .units import stand_block, stand_loose, stand_model, stand_random_unit, stand_vehicle

SQUARE_INCHES_A_PIECE = 200
TRIES = 300


def empty_table(seed: int | str, mat: Mat, realistic: bool = False, visible_edge: bool = True) -> Scene:
    """A bare mat in some light. With no visible edge, its pattern runs on past the play area."""
    chance = Chance(seed)
    edges = (0, 0, mat.width_in * MM_PER_IN, mat.depth_in * MM_PER_IN) if visible_edge else ENDLESS
    return Scene(
        chance, mat, random_ground(chance, edges), (club_light if realistic else good_light)(chance), realistic
    )


def lay_out_table(
    seed: int | str,
    rig: str | Rig = "overhead",
    ranked: bool = False,
    realistic: bool = False,
    visible_edge: bool = True,
) -> tuple[Scene, Camera]:
    """Two armies among terrain and clutter, and a camera that sees it all. `rig` may be a name in `RIGS`."""
    rig = RIGS[rig] if isinstance(rig, str) else rig
    scene = empty_table(seed, Mat(width_in=rig.mat_in[0], depth_in=rig.mat_in[1]), realistic, visible_edge)
    camera = whole_view(scene.chance, rig, scene.mat)
    furnish(scene, rig.models, ranked)
    return scene, camera


def furnish(scene: Scene, models: int, ranked: bool = False) -> None:
    """Adds terrain, then units until there are at least so many models or no more fit, then clutter."""
    pieces = int(scene.mat.width_in * scene.mat.depth_in / SQUARE_INCHES_A_PIECE)
    armies = [new_army(scene, side) for side in SIDES]
    add_terrain(scene, armies, pieces, scene.random_spot)
    for _ in range(TRIES + models):
        if len(scene.models) >= models:
            break
        add_random_unit(scene, armies[len(scene.sides) % 2], scene.random_spot(), ranked)
    for _ in range(pieces):
        place_clutter(scene, scene.random_spot())


def new_army(scene: Scene, side: str) -> Army:
    return random_army(scene.chance, side, scene.ground.first, scene.realistic)


def add_terrain(scene: Scene, armies: list[Army], pieces: int, spot: Callable[[], Floats]) -> None:
    """A realistic scene also gets hills and roofs, some with models on them, and may have a printed mat."""
    chance = scene.chance
    if scene.realistic and chance.odds(0.5):
        for _ in range(round((pieces + 1) * chance.uniform(1, 5))):
            print_wreckage(scene, spot())
    for _ in range(pieces):
        if not (scene.realistic and chance.odds(0.15)):
            place_scenery(scene, spot())
        elif (platform := place_platform(scene, spot())) and chance.odds(0.6):
            troops = random_troops(chance, chance.choice(armies), square=False, realistic=False)
            at = platform.at + polar(chance.angle(), platform.top_radius / 4)
            stand_loose(scene, replace(troops, count=min(troops.count, 5)), at, chance.angle())


def add_random_unit(scene: Scene, army: Army, at: Floats, ranked: bool) -> None:
    """If there is room. In a realistic scene it may be a vehicle or a loner, or have markers beside it."""
    chance, roll = scene.chance, scene.chance.random() if scene.realistic else 1
    if roll < 0.06:
        models = stand_vehicle(scene, army, at)
    elif roll < 0.2:
        models = add_loner(scene, army.side, at)
    else:
        models = stand_random_unit(scene, army, at, ranked)
    while models and scene.realistic and chance.odds(0.45):
        place_beside(scene, chance.choice(models))


def add_loner(scene: Scene, side: str, at: Floats) -> list[Miniature]:
    """One model that looks like no other, and is usually dark."""
    chance, army = scene.chance, new_army(scene, side)
    troops = random_troops(chance, in_dark_paint(chance, army) if chance.odds(0.6) else army, chance.odds(0.1), True)
    return stand_loose(scene, replace(troops, count=1), at, chance.angle())


def add_unit(
    scene: Scene,
    base: Base,
    count: int = 1,
    at_in: tuple[float, float] | None = None,
    facing_deg: float = 90.0,
    side: str = SIDES[0],
    files: int | None = None,
) -> str:
    """A new unit in its own colours, at `at_in` or wherever there is room. Gives its id.

    Rectangles form ranks of `files`. Others huddle round the first model, as many as fit. Over a flat roof or a
    hilltop, they stand on it.
    """
    troops, turn = troops_on(scene.chance, new_army(scene, side), base, count=count), math.radians(facing_deg)
    for _ in range(TRIES):
        at = scene.random_spot() if at_in is None else from_inches(at_in)
        if (
            stand_block(scene, troops, at, turn, files)
            if isinstance(base, Rect)
            else stand_loose(scene, troops, at, turn)
        ):
            return scene.units()[-1]
    raise Refusal("There is no room for the unit there.")


def add_models(
    scene: Scene, base: Base, places_in: list[tuple[float, float]], facing_deg: float = 90.0, side: str = SIDES[0]
) -> str:
    """A new unit with a model exactly at each place, whether or not there is room. Gives its id."""
    troops, unit = troops_on(scene.chance, new_army(scene, side), base), scene.new_unit(side)
    for place in places_in:
        things = miniature_things(scene.chance, troops)
        stand_model(scene, unit, base, things, from_inches(place), math.radians(facing_deg))
    return unit
