"""Scenery that passes for a model, and models whose base is not where it seems."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats
from ..core.bases import Round
from . import architecture, scenery, sculpts
from .armies import base_of, base_shape, hero_troops, troops_on
from .scene import SIDES, Prop, Scene
from .solids import PAINTS, Finish, Thing, point, sculpt
from .tables import new_army
from .terrain import place_sculpted, stonework
from .units import stand_loose


def place_lookalike(scene: Scene, at: Floats) -> None:
    """Any of them, if there is room for it."""
    kinds = [_place_marker, _place_marker, _place_idol, _place_idol, place_gateway, stand_airships]
    scene.chance.choice(kinds)(scene, at)


def _place_marker(scene: Scene, at: Floats) -> None:
    """An objective: a hoard or a dump on a model's base, painted or in primer."""
    chance, army = scene.chance, new_army(scene, SIDES[0])
    diameter, primer = chance.pick(32, 40, 40, 50, 60), chance.pick(chance.grey(0.7, 0.95), chance.grey())
    primed = Finish([primer] * len(PAINTS), wash=chance.uniform(0.2, 0.7))
    paint, basing = chance.pick((primed, primed), (army.paint, army.basing))
    things = [Thing(base_shape(chance, Round(diameter_mm=diameter), army.rim), basing)]
    for _ in range(chance.randint(2, 5)):
        heap = sculpt(chance.pick(scenery.stores, scenery.stores, scenery.rocks, scenery.debris, scenery.tower), chance)
        scale = diameter * chance.uniform(0.35, 0.7) / float(np.ptp(heap.box, axis=0).max())
        offset = heap.box.mean(0) * (-scale, -scale, 0) + point(0, 0, 3) + chance.jitter(diameter / 5, diameter / 5, 0)
        things.append(Thing(heap, paint, offset, scale=scale))
    if scene.is_free(at, diameter / 2):
        scene.add(Prop(things=things, at=at, turn=chance.angle(), radius=diameter / 2, category="terrain"))


def stand_hero(scene: Scene, at: Floats) -> None:
    """A true model that is easily taken for a marker."""
    stand_loose(scene, hero_troops(scene.chance, new_army(scene, SIDES[0])), at, scene.chance.angle())


def _place_idol(scene: Scene, at: Floats) -> None:
    place_sculpted(scene, at, architecture.idol, "obstacle", _stone_or_paint(scene))


def place_gateway(scene: Scene, at: Floats) -> None:
    place_sculpted(scene, at, architecture.gateway, "ruin", _stone_or_paint(scene))


def _stone_or_paint(scene: Scene) -> Finish:
    chance = scene.chance
    plain = Finish([chance.pick(chance.grey(0.25, 0.8), chance.earth())] * len(PAINTS), wash=chance.uniform(0.1, 0.9))
    return chance.pick(plain, plain, stonework(chance), new_army(scene, SIDES[0]).paint)


def stand_airships(scene: Scene, at: Floats) -> None:
    """High above their bases, so that the hull seems to have one of its own."""
    chance = scene.chance
    base = base_of(chance.pick((32, 32), (60, 60), (70, 105), (70, 105), (92, 120)), square=False)
    troops = troops_on(chance, new_army(scene, SIDES[0]), base, sculpts.skimmer, chance.pick(1, 2))
    troops = replace(troops, lift=chance.uniform(15, 50), flying_stand=chance.odds(0.6))
    stand_loose(scene, troops, at, chance.angle())
