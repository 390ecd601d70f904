"""Change a scene as players do, and play out whole games."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from ..calibration.camera import Camera
from ..core.arrays import Floats
from ..core.lengths import MM_PER_IN
from .photography import Shot, photograph
from .rigs import knocked
from .scene import SIDES, Miniature, Prop, Scene, from_inches
from .solids import point, polar, yaw

STATES, CASUALTY_STATE, KNOCK_STATE = 9, 4, 5
TRIES = 200


def move_unit(scene: Scene, unit: str, by_in: tuple[float, float], wheel_deg: float = 0.0) -> None:
    """As one body, turning about its middle, whether or not there is room. Models climb on and off flat tops."""
    for prop, at in _destinations(scene, unit, from_inches(by_in), math.radians(wheel_deg)).items():
        _put(scene, prop, at, prop.turn + math.radians(wheel_deg))


def move_model(scene: Scene, model_id: str, to_in: tuple[float, float]) -> None:
    """Whether or not there is room. Over a flat roof or a hilltop, it stands on that."""
    [model] = (model for model in scene.models if model.id == model_id)
    model.tray_height = 0
    _put(scene, model, from_inches(to_in), model.turn)


def advance(scene: Scene, unit: str, distance_in: tuple[float, float] = (3, 8), most_wheel_deg: float = 23) -> bool:
    """Moves a unit to somewhere it fits, in any direction. False if it is hemmed in."""
    chance = scene.chance
    for _ in range(TRIES):
        step, wheel = polar(chance.angle(), chance.uniform(*distance_in)), chance.within(most_wheel_deg)
        places = _destinations(scene, unit, step * MM_PER_IN, math.radians(wheel))
        models = {prop: at for prop, at in places.items() if isinstance(prop, Miniature)}
        if all(
            scene.is_on_mat(at, model.radius) and scene.is_free(at, model.radius, ignoring=models)
            for model, at in models.items()
        ):
            move_unit(scene, unit, (step[0], step[1]), wheel)
            return True
    return False


def advance_army(scene: Scene, side: str) -> list[str]:
    """Advances every unit of a side that can move, and gives their ids."""
    return [unit for unit in scene.units(side) if advance(scene, unit)]


def remove_models(scene: Scene, ids: Collection[str]) -> list[Miniature]:
    """Takes them off the table, and a wiped-out unit's tray too. `scene.add` puts one back."""
    removed = [model for model in scene.models if model.id in ids]
    surviving = {None} | {model.unit for model in scene.models if model.id not in ids}
    scene.props = [prop for prop in scene.props if prop not in removed and prop.unit in surviving]
    return removed


def play_game(scene: Scene, camera: Camera, whole_armies: bool = False) -> Iterator[Shot]:
    """Nine settled states. Between two, a unit or an army moves; once, two models die instead.

    The camera is knocked before the sixth.
    """
    for state in range(STATES):
        if state == CASUALTY_STATE:
            largest = max(map(scene.members, scene.units()), key=len)
            remove_models(scene, [model.id for model in largest[-2:]])
        elif state and whole_armies:
            advance_army(scene, SIDES[state % 2])
        elif state:
            units = scene.units()
            any(advance(scene, unit) for unit in scene.chance.sample(units, len(units)))  # the first that can
        if state == KNOCK_STATE:
            camera = knocked(camera)
        yield photograph(scene, camera, seed=state)


def _destinations(scene: Scene, unit: str, step: Floats, wheel: float) -> dict[Prop, Floats]:
    middle = np.mean([model.at for model in scene.members(unit)], axis=0)
    return {prop: middle + step + yaw(wheel) @ (prop.at - middle) for prop in scene.props if prop.unit == unit}


def _put(scene: Scene, prop: Prop, at: Floats, turn: float) -> None:
    prop.at = scene.settled(at) + point(0, 0, prop.tray_height if isinstance(prop, Miniature) else 0)
    prop.turn = turn
