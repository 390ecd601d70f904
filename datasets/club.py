"""What a club's table has that a tidy one lacks: kits of terrain, printed ground, players' things, and the room."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Pixels
from ..core.categories import Category
from . import architecture, prints
from .armies import random_army
from .chance import Chance
from .clutter import drop, throw_dice
from .scene import Prop, Scene
from .solids import (
    KINDS,
    PAINTS,
    ROUND,
    SPHERE,
    SQUARE,
    Finish,
    Material,
    Sculptor,
    Shape,
    Thing,
    point,
    polar,
    slab,
    yaw,
)
from .terrain import place_sculpted, stonework

_KITS: dict[Sculptor, tuple[str, float]] = {
    architecture.gothic_ruin: ("ruin", 4),
    architecture.cottage: ("building", 1.5),
    architecture.flat_house: ("building", 1),
    architecture.keep: ("building", 2),
    architecture.shrine: ("ruin", 2.5),
    architecture.container: ("building", 0.5),
    architecture.crag: ("hill", 1.5),
    architecture.copse: ("forest", 2),
    architecture.outcrop: ("obstacle", 2),
    architecture.field: ("field", 1.2),
    architecture.pylon: ("building", 0.6),
    architecture.fence: ("obstacle", 1),
}
"""Each sculptor's kind of terrain, and how common it is."""
ARMOUR, CLOTH, TRIM, SKIN, METAL, DARK, _ = PAINTS


def place_kit(scene: Scene, at: Floats) -> None:
    """A random piece, if there is room for it. Many are all in one primer, as unpainted models are."""
    chance = scene.chance
    [sculptor] = chance.choices(list(_KITS), [weight for _, weight in _KITS.values()])
    stone = stonework(chance)
    colours = [*stone.colours]
    if sculptor is not architecture.copse:
        colours[2] = chance.pick(chance.paint(), colours[0])
        if chance.odds(0.35):
            colours = [chance.pick(chance.grey(0.08, 0.25), chance.grey(0.25, 0.6))] * len(PAINTS)
    finish = Finish(colours, stone.pattern, stone.gloss, stone.grain, stone.wash)
    place_sculpted(scene, at, sculptor, _KITS[sculptor][0], finish)


def place_ornate_kit(scene: Scene, at: Floats) -> None:
    """A piece that is painted as an army is, or all in black, if there is room for it."""
    chance, kits = scene.chance, (architecture.gothic_ruin, architecture.keep, architecture.fence)
    sculptor = chance.pick(*[architecture.idol] * 3, *[architecture.shrine] * 2, *kits)
    paint = random_army(chance, "", scene.ground.first, realistic=True).paint
    colours = chance.pick(paint.colours, paint.colours, [chance.grey(0.07, 0.22)] * len(PAINTS))
    finish = replace(paint, colours=colours, grain=chance.uniform(0.3, 0.9))
    place_sculpted(scene, at, sculptor, _KITS.get(sculptor, ("obstacle",))[0], finish)


def place_standing_crop(scene: Scene, at: Floats) -> None:
    """Green or ripe, if there is room for it."""
    chance = scene.chance
    leaf = chance.pick(chance.foliage(), chance.colour((0.1, 0.42), (0.4, 0.85), (0.25, 0.7)))
    colours = [leaf, leaf * chance.uniform(0.4, 1), leaf * chance.uniform(1, 1.8), *[chance.earth()] * 4]
    finish = Finish(colours, gloss=chance.uniform(0, 0.7), wash=chance.uniform(0, 0.4))
    place_sculpted(scene, at, architecture.standing_crop, "field", finish)


def print_ground(scene: Scene, at: Floats) -> None:
    """An objective's disc, a road or some paving: flat, and part of the mat."""
    chance, ground = scene.chance, scene.ground.first
    radius = chance.uniform(35, 110)
    drawn: Callable[[], tuple[int, tuple[float, float], Pixels]] = chance.pick(
        lambda: (ROUND, (radius, radius), prints.rosette(chance, ground)),
        lambda: (ROUND, (radius, radius), prints.rosette(chance, ground)),
        lambda: (SQUARE, (radius * 3, radius / 2), prints.road(chance, ground)),
        lambda: (SQUARE, (radius * 2, radius * 2), prints.paving(chance, ground)),
    )
    kind, half, picture = drawn()
    left, near, right, far = scene.ground.edges
    if min(at[0] - left, at[1] - near, right - at[0], far - at[1]) > math.hypot(*half):
        _lay(scene, kind, half, chance.uniform(0.05, 0.25), picture, at, "mat")


def paint_patch(scene: Scene, at: Floats) -> None:
    """A ragged stretch of paving or bare rock, painted on the board."""
    chance, shape, length = scene.chance, Shape(), scene.chance.uniform(25, 110)
    for _ in range(chance.randint(6, 40)):
        middle = chance.jitter(length, length / 3, 0.1) + point(0, 0, 0.1)
        half = chance.uniform(5, length / 3), chance.uniform(4, 16), 0.1
        shape.add(chance.pick(ROUND, SQUARE), middle, half, Material.MASONRY, yaw(chance.gauss(0, 0.4)))
    scene.add(Prop(things=[Thing(shape, stonework(chance))], at=at, turn=chance.angle(), category="mat"))


def place_belonging(scene: Scene, at: Floats) -> None:
    """Something of a player's, if there is room for it."""
    kinds = [_dice_pile, _dice_pile, _dice_pile, _counters, _book, _sheet, _tape_measure, _vessel, _heap, _dial]
    scene.chance.choice(kinds)(scene, at)


def furnish_room(scene: Scene, spot: Callable[[], Floats]) -> None:
    """Round the mat, at those of the spots that are off it: the players' things, then chairs, bags and people."""
    chance, (left, near, right, far) = scene.chance, scene.ground.edges
    table = chance.pick(0, chance.uniform(40, 250))
    for at in (spot() for _ in range(30)):
        beyond = max(left - at[0], near - at[1], at[0] - right, at[1] - far)
        if beyond > table + 110 and at[1] > near:
            _furniture(scene, at, min(beyond - table, 250) * 0.6)
        elif beyond > 25 and chance.odds(0.5):
            place_belonging(scene, at)


def _lay(
    scene: Scene, kind: int, half: tuple[float, float], thick: float, picture: Pixels, at: Floats, category: Category
) -> None:
    sheet = Thing(slab(kind, Material.PICTURE, half, thick), Finish(picture=picture, gloss=0.04))
    scene.add(Prop(things=[sheet], at=at, turn=scene.chance.angle(), category=category))


def _dice_pile(scene: Scene, at: Floats) -> None:
    throw_dice(scene, at, scene.chance.randint(5, 45), 1.1)


def _counters(scene: Scene, at: Floats) -> None:
    """Like coins, beads or discs, scattered."""
    chance = scene.chance
    radius, finish = chance.uniform(6, 21), Finish([chance.paint() * 1.4], gloss=chance.random(), wash=0.05)
    thing = chance.pick(
        Thing(
            slab(ROUND, Material.PICTURE, (radius, radius), 2), Finish(picture=prints.rosette(chance, chance.paint()))
        ),
        Thing(slab(ROUND, ARMOUR, (radius, radius), chance.uniform(1, 4)), finish),
        Thing(Shape().add(SPHERE, (0, 0, 3), (8, 8, 5), ARMOUR), finish),
    )
    for _ in range(chance.randint(1, 7)):
        drop(scene, [thing], at + chance.jitter(60, 60, 0), radius)


def _dial(scene: Scene, at: Floats) -> None:
    """A counter of wounds, with two wheels."""
    chance, radius = scene.chance, scene.chance.uniform(15, 32)
    wheel = slab(ROUND, Material.PICTURE, (radius, radius), 4)
    finish = Finish(picture=prints.rosette(chance, chance.paint()), gloss=0.4)
    things = [Thing(wheel, finish, point(side * radius, 0)) for side in (-1, 1)]
    things.append(Thing(slab(SQUARE, ARMOUR, (radius, radius * 0.8), 3), _plastic(chance)))
    drop(scene, things, at, 2 * radius)


def _book(scene: Scene, at: Floats) -> None:
    """Or a pack of cards, or a phone."""
    chance = scene.chance
    width, thick = chance.pick(32, 40, 75, 105), chance.uniform(2, 22)
    pages = Thing(slab(SQUARE, ARMOUR, (width, width * 1.4), thick), Finish([chance.grey()], wash=0.05))
    front = slab(SQUARE, Material.PICTURE, (width + 1, width * 1.4 + 1), 0.6)
    drop(scene, [pages, Thing(front, Finish(picture=prints.cover(chance), gloss=0.4), point(0, 0, thick))], at, width)


def _sheet(scene: Scene, at: Floats) -> None:
    chance = scene.chance
    width = chance.pick(32, 45, 105)
    if scene.is_free(at, width):
        picture = chance.pick(prints.page, prints.cover)(chance)
        _lay(scene, SQUARE, (width, width * 1.4), chance.uniform(0.3, 0.6), picture, at, "clutter")


def _tape_measure(scene: Scene, at: Floats) -> None:
    chance, shape = scene.chance, Shape()
    radius = chance.uniform(24, 36)
    shape.merge(slab(ROUND, ARMOUR, (radius, radius), 28, 0.9))
    shape.add(SQUARE, (radius / 2, -radius / 2, 13), (radius * 0.6, radius / 2, 13), chance.pick(ARMOUR, DARK))
    shape.add(ROUND, (0, 0, 28), (radius * 0.55, radius * 0.55, 1), chance.pick(TRIM, DARK, METAL))
    things = [Thing(shape, _plastic(chance))]
    if chance.odds(0.5):
        length, yellow = chance.uniform(30, 250), chance.colour((0.13, 0.16), (0, 0.9), (0.8, 1))
        blade = slab(SQUARE, Material.RULER, (length, 8), 1)
        things.append(Thing(blade, Finish([yellow, yellow * 0.05]), point(length + radius, -radius / 2, 3)))
    drop(scene, things, at, radius)


def _vessel(scene: Scene, at: Floats) -> None:
    """A mug, a can or a bottle."""
    chance = scene.chance
    radius, height = chance.uniform(16, 42), chance.uniform(40, 170)
    shape = slab(ROUND, ARMOUR, (radius, radius), height, chance.uniform(0.9, 1))
    shape.add(ROUND, (0, 0, height / 2), (radius + 0.4, radius + 0.4, height * chance.uniform(0, 0.3) + 1), TRIM)
    neck = radius * chance.pick(0.85, 0.4)
    shape.add(ROUND, (0, 0, height), (neck, neck, 0.5 if neck > radius / 2 else 25), chance.pick(DARK, METAL, TRIM))
    drop(scene, [Thing(shape, _plastic(chance))], at, radius)


def _heap(scene: Scene, at: Floats) -> None:
    """A dice bag, a tub or some pens."""
    chance, shape = scene.chance, Shape()
    size, is_soft = chance.uniform(15, 50), chance.odds(0.5)
    for _ in range(chance.randint(3, 8) if is_soft else chance.randint(1, 3)):
        if is_soft:
            shape.add(
                SPHERE, chance.jitter(size / 2, size / 2, size / 2) + size / 3, chance.size(size / 3, size), CLOTH
            )
        elif chance.odds(0.5):
            shape.limb(chance.jitter(20, 20, 0) + 4, polar(chance.angle(), 130, 4), 4, chance.choice(PAINTS), taper=1)
        else:
            shape.add(SQUARE, (0, 0, size / 2), (size, size * chance.uniform(0.6, 1), size / 2), ARMOUR)
    drop(scene, [Thing(shape, _plastic(chance))], at, size)


def _furniture(scene: Scene, at: Floats, size: float) -> None:
    chance, shape = scene.chance, Shape()
    for _ in range(chance.randint(2, 7)):
        half = point(*chance.size(size / 12, size))
        middle = chance.jitter(size / 2, size / 2, size / 2) + point(0, 0, size / 3)
        shape.add(chance.choice(KINDS), middle, half, chance.pick(ARMOUR, CLOTH, DARK, DARK, METAL), taper=0.95)
    finish = _plastic(chance)
    things = [Thing(shape, Finish(finish.colours, grain=chance.log_uniform(0.01, 0.2), wash=chance.uniform(0, 0.3)))]
    scene.add(Prop(things=things, at=at, turn=chance.angle(), category="off mat"))


def _plastic(chance: Chance) -> Finish:
    bright = chance.pick(chance.colour((0, 1), (0.6, 1), (0.5, 1)), chance.grey())
    colours = [bright, chance.paint(), chance.paint(), bright, chance.grey(0.5, 0.8), np.full(3, 0.015), bright]
    return Finish(colours, gloss=chance.uniform(0, 0.5), grain=0.05, wash=0.02)
