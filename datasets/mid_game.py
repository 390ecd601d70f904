"""A table as it looks in play: models pressed against terrain, counters on their bases, and varnish that shines."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats
from ..core.bases import Round
from . import figures
from .armies import miniature_things, troops_on
from .club import place_kit, place_ornate_kit
from .clutter import throw_dice
from .lookalikes import place_gateway
from .melees import coin_troops, landscaped, varied_troops
from .scene import SIDES, Scene
from .solids import ROUND, Finish, Material, Thing, polar, slab, yaw
from .tables import new_army
from .units import reach_of, stand_loose, stand_model

HEADROOM_MM, TRIES = 45, 60


def stand_in_cover(scene: Scene, at: Floats) -> None:
    """A piece of terrain with a unit against its walls, inside and out, if there is room for it."""
    chance, count = scene.chance, len(scene.pieces)
    chance.pick(*[place_kit] * 6, place_ornate_kit, place_gateway)(scene, at)
    if len(scene.pieces) == count:
        return
    piece, army = scene.pieces[-1], new_army(scene, SIDES[0])
    troops = chance.pick(*[landscaped(chance, varied_troops(chance, army))] * 5, coin_troops(chance, army))
    walls, radius, unit = piece.things[0], reach_of(troops.base), scene.new_unit(army.side)
    boxes = walls.shape.part_boxes * walls.scale + walls.offset
    low, high = boxes[(boxes[:, 0, 2] < HEADROOM_MM) & (boxes[:, 1, 2] > 1), :, :2].transpose(1, 0, 2)
    bearing = chance.angle()
    for _ in range(TRIES):
        spot = polar(chance.gauss(bearing, 0.9), chance.uniform(0, piece.radius + 2 * radius))
        gap = np.linalg.norm(spot[:2] - spot[:2].clip(low, high), axis=1).min(initial=np.inf) - radius
        place = piece.at + yaw(piece.turn) @ spot
        if -1 < gap < 25 and scene.is_free(place, radius, ignoring=[piece]):
            stand_model(scene, unit, troops.base, miniature_things(chance, troops), place, chance.angle())


def stand_horde(scene: Scene, at: Floats) -> None:
    """A crowd on foot, with dice among them."""
    chance, base = scene.chance, Round(diameter_mm=scene.chance.pick(25, 25, 28.5, 32, 32, 40))
    troops = troops_on(chance, new_army(scene, SIDES[0]), base, figures.soldier, chance.randint(8, 24))
    troops = landscaped(chance, replace(troops, scale=troops.scale * chance.uniform(1, 1.25)))
    for model in stand_loose(scene, troops, at, chance.angle())[::5]:
        throw_dice(scene, model.at + polar(chance.angle(), model.radius + 11), chance.pick(1, 1, 3))


def mark_wounds(scene: Scene) -> None:
    """Small counters lie on the large bases."""
    chance, radius = scene.chance, scene.chance.uniform(4, 9)
    counter = slab(ROUND, Material.ARMOUR, (radius, radius), 1.5)
    plastic = Finish([chance.pick(chance.grey(0.85, 0.95), chance.paint() * 1.4)], wash=0.05)
    for model in scene.models:
        if not model.baseless and (room := min(model.base.width_mm, model.base.depth_mm) / 2 - radius) > 13:
            model.things.append(Thing(counter, plastic, polar(chance.angle(), room * 0.85, model.things[0].top)))


def repaint(scene: Scene) -> None:
    """Models and terrain become smoother or more finely sculpted, and most get highlights and varnish."""
    chance = scene.chance
    gloss, grain, wash = chance.uniform(0, 0.9), chance.log_uniform(0.5, 1.5), chance.log_uniform(0.3, 1.4)
    for prop in (*scene.models, *scene.pieces):
        prop.things = [
            replace(thing, finish=replace(old, gloss=old.gloss + gloss, grain=old.grain * grain, wash=old.wash * wash))
            for thing in prop.things
            for old in [thing.finish]
        ]
