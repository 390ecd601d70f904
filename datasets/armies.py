"""Paint schemes, kinds of troops, and the miniatures made from them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats
from ..core.bases import Base, Oval, Rect, Round
from . import figures, scenery
from .chance import Chance
from .figures import Figure
from .solids import PAINTS, ROUND, SHAPES_OF_A_KIND, SQUARE, Finish, Material, Shape, Thing, point, sculpt, slab, yaw

POSES = 4
# Sizes are (width, depth).
_FOOT_SQUARES, _FOOT_ROUNDS = (20, 20, 25, 25, 30), (25, 25, 25, 28.5, 30, 32, 32, 32, 40)
_BEAST_RECTS, _BEAST_CURVES = ((25, 50), (30, 60)), ((35, 60), (42, 75), (52, 90), (40, 40), (50, 50))
_MONSTER_RECTS = ((40, 40), (40, 40), (50, 50), (50, 100), (50, 75), (60, 100))
_MONSTER_CURVES = (*((d, d) for d in (25, 32, 40, 50, 60, 80, 100)), (70, 105), (92, 120))
_STAND_RECTS = ((20, 20), (40, 12), (40, 20), (40, 20), (50, 30))
_STAND_CURVES = tuple((d, d) for d in (25, 32, 40, 50))
_HUGE_CURVES = ((90, 90), (130, 130), (160, 160), (95, 150), (109, 170))
_ODD_SIDES = (15, 20, 25, 30, 40, 50, 60, 75, 80)


@dataclass(frozen=True, eq=False)
class Army:
    side: str
    paint: Finish
    basing: Finish
    tufts: Finish
    tufted_share: float
    rim: str
    """`plain`, `sloping` or `lipped`."""


@dataclass(frozen=True, eq=False)
class Troops:
    """What the models of one unit share."""

    army: Army
    base: Base
    base_shape: Shape
    figure: Figure
    family: int
    scale: float
    count: int
    lift: float = 0.0
    """Of the figure above its base."""
    flying_stand: bool = False
    crowd: tuple[tuple[float, float], ...] = ((0, 0),)
    """Where figures stand, as shares of the base's depth and width."""
    groundwork: tuple[Thing, ...] = ()
    """One of these lies on each base."""


def random_army(chance: Chance, side: str, mat_colour: Floats, realistic: bool) -> Army:
    skin = chance.pick(chance.colour((0.06, 0.06), (0.4, 0.4), (0.5, 0.9)), chance.paint())
    leather = chance.colour((0.07, 0.07), (0.3, 0.7), (0.2, 0.5))
    colours = [*(chance.paint() for _ in range(3)), skin, chance.grey(0.35, 0.75), chance.grey(0.08, 0.25), leather]
    wash, gloss, strength = chance.uniform(0.15, 0.65), chance.uniform(0, 0.7), chance.uniform(0.5, 1.4)
    if chance.odds(0.17):  # bare plastic or primer
        primer = chance.pick(chance.grey(0.4, 0.6), chance.grey(0.1, 0.2), chance.grey(0.75, 0.9), chance.paint())
        colours, wash = [primer] * len(PAINTS), chance.uniform(0.1, 0.35)
    rim = chance.pick("plain", "plain", "sloping", "lipped") if realistic else "plain"
    lip = chance.uniform(0.72, 0.9) if rim == "lipped" or chance.odds(0.25) else 0
    pattern = (lip, chance.uniform(-0.05, 0.15), chance.random())
    return Army(
        side=side,
        paint=Finish([colour * strength for colour in colours], gloss=gloss, wash=wash),
        basing=Finish(_basing_colours(chance, mat_colour), pattern, gloss * 0.3, wash=wash * 0.7),
        tufts=Finish([chance.grey(), chance.grey(), chance.foliage(), chance.foliage()]),
        tufted_share=chance.random() if chance.odds(0.6) else 0,
        rim=rim,
    )


def _basing_colours(chance: Chance, mat_colour: Floats) -> list[Floats]:
    earth = mat_colour * chance.uniform(0.6, 1.4) if chance.odds(0.25) else chance.earth()
    brown = chance.colour((0.08, 0.08), (0.55, 0.55), (0.3, 0.6))
    rim = chance.pick(earth, earth / 2, chance.earth(), brown, chance.paint())
    if chance.odds(0.55):
        rim = chance.grey(0.06, 0.22)
    if chance.odds(0.17):  # undecorated
        return [rim] * 4
    patches = chance.pick(earth * chance.uniform(0.5, 1.6), chance.foliage(), chance.earth())
    return [earth, patches, chance.pick(chance.grey(), chance.foliage()), rim]


def in_dark_paint(chance: Chance, army: Army) -> Army:
    """Near-black figures on near-black bases, with little to tell them from a stain."""
    colours = [colour * chance.uniform(0.01, 0.06) / colour.mean() for colour in army.paint.colours]
    basing = replace(army.basing, colours=[chance.grey(0.08, 0.25) for _ in range(4)])
    return replace(army, paint=replace(army.paint, colours=colours), basing=basing, tufted_share=0)


def random_troops(chance: Chance, army: Army, square: bool, realistic: bool, stands: bool = False) -> Troops:
    """`stands` allows several small figures to a base, as in 6 and 10 mm games."""
    weights = {"foot": 14.0, "beast": 4 if square else 2, "monster": 4, "stand": (5 if square else 2) * stands}
    if realistic:
        weights |= {"cavalry": 4 if square else 2, "flyer": 2, "huge": 0.5 * (not square), "odd": 3 * square}
    [kind] = chance.choices(list(weights), list(weights.values()))
    size: tuple[float, float]
    if kind == "foot":
        size = (chance.choice(_FOOT_SQUARES if square else _FOOT_ROUNDS),) * 2
        figure, count = figures.soldier, chance.pick(1, 1, 3, 5, 5, 8, 10, 10, 15, 20)
    elif kind in ("beast", "cavalry"):
        size = chance.choice(_BEAST_RECTS if square else _BEAST_CURVES)
        figure, count = figures.knight if kind == "cavalry" else figures.beast, chance.pick(1, 3, 5, 5)
    elif kind in ("stand", "odd"):
        size = chance.choice(_STAND_RECTS if square else _STAND_CURVES)
        if kind == "odd":
            size = chance.choice(_ODD_SIDES), chance.choice(_ODD_SIDES)
        figure, count = chance.pick(*[figures.soldier] * 5, figures.beast), chance.pick(3, 4, 6, 8)
        return _crowded(chance, troops_on(chance, army, base_of(size, square), figure, count), realistic)
    else:
        size = chance.choice(_HUGE_CURVES if kind == "huge" else _MONSTER_RECTS if square else _MONSTER_CURVES)
        figure = figures.dragon if kind == "flyer" and chance.odds(0.7) else figures.monster
        count = chance.pick(1, 1, 3) if size[1] < 55 else 1
    troops = troops_on(chance, army, base_of(size, square), figure, count)
    if kind == "flyer" and not square and chance.odds(0.6):
        return replace(troops, lift=chance.uniform(15, 45), flying_stand=True)
    return replace(troops, lift=chance.uniform(3, 14)) if kind == "monster" and chance.odds(0.15) else troops


def troops_on(chance: Chance, army: Army, base: Base, figure: Figure | None = None, count: int = 1) -> Troops:
    """Figures of a size, and unless it is given of a kind, that suit the base."""
    width, depth = base.width_mm, base.depth_mm
    figure = figure or (figures.monster if width > 45 else figures.beast if depth > 1.5 * width else figures.soldier)
    if figure is figures.soldier:
        scale = chance.uniform(0.85, 1.3) * (min(width, depth) / 26) ** 0.65
    elif figure in (figures.beast, figures.knight):
        scale = chance.uniform(0.85, 1.15) * depth / 52
    else:
        scale = chance.uniform(0.9, 1.4) * min(width + depth, 220) / 50
    family = chance.randrange(SHAPES_OF_A_KIND)
    return Troops(army, base, base_shape(chance, base, army.rim), figure, family, scale, count)


def base_of(size: tuple[float, float], square: bool) -> Base:
    width, depth = size
    if square:
        return Rect(width_mm=width, depth_mm=depth)
    return Round(diameter_mm=width) if width == depth else Oval(width_mm=width, depth_mm=depth)


def close_order_troops(chance: Chance, army: Army) -> Troops:
    """Strips of 6 or 10 mm figures, shoulder to shoulder."""
    width, depth = chance.pick((40, 20), (40, 20), (20, 40), (40, 12), (40, 40), (60, 30))
    pace, figure = chance.uniform(4, 7), chance.pick(*[figures.soldier] * 4, figures.knight)
    ranks, files = max(1, round(depth / pace / (1.7 if figure is figures.soldier else 3.5))), round(width / pace)
    crowd = tuple(((r + 0.5) / ranks - 0.5, (f + 0.5) / files - 0.5) for r in range(ranks) for f in range(files))
    troops = troops_on(chance, army, Rect(width_mm=width, depth_mm=depth), figure, chance.pick(2, 3, 3, 6, 9))
    return replace(troops, crowd=crowd, scale=pace / chance.uniform(12, 16))


def hovering_troops(chance: Chance, army: Army) -> Troops:
    """Jump troops, drones and skimmers, held well above a base that is clear or decorated."""
    size = chance.pick((25, 25), (32, 32), (32, 32), (40, 40), (60, 60), (70, 105), (92, 120))
    figure = chance.pick(figures.monster, figures.beast, figures.soldier if size[0] < 45 else figures.dragon)
    troops = troops_on(chance, army, base_of(size, False), figure, chance.pick(1, 3, 3) if size[0] < 45 else 1)
    return replace(troops, lift=chance.uniform(10, 25 + size[0] / 2), flying_stand=chance.odds(0.6))


def hero_troops(chance: Chance, army: Army) -> Troops:
    """One figure that leaves much of its base bare, as a tree or a heap on a base does."""
    base = Round(diameter_mm=chance.pick(32, 40, 40, 50, 50, 60))
    troops = troops_on(chance, army, base, chance.pick(figures.soldier, figures.monster))
    return replace(troops, scale=troops.scale * chance.uniform(0.6, 1))


def _crowded(chance: Chance, troops: Troops, any_scale: bool) -> Troops:
    width, depth = troops.base.width_mm, troops.base.depth_mm
    if isinstance(troops.base, Rect) and width != depth:
        pace = chance.uniform(7, 20 if any_scale else 10)
        ranks, files = (max(1, min(round(side / pace), 6)) for side in (depth * 0.8, width))
        crowd = [((r + 0.5) / ranks - 0.5, (f + 0.5) / files - 0.5) for r in range(ranks) for f in range(files)]
        scale = min(pace, width, depth) / 19
    else:
        crowd = [(-0.22, -0.2), (0.22, -0.2), (0.2, 0.22), (-0.2, 0.22), (0, 0)][: chance.randint(3, 5)]
        scale = chance.uniform(0.25, 0.4) * (width / 25) ** 0.7
    return replace(troops, crowd=tuple((x * 0.9, y * 0.9) for x, y in crowd), scale=scale)


def base_shape(chance: Chance, base: Base, rim: str) -> Shape:
    """Its foot is exactly the base's size."""
    kind, half = SQUARE if isinstance(base, Rect) else ROUND, (base.depth_mm / 2, base.width_mm / 2)
    if rim == "plain":
        thickness, taper = chance.pick(3.3, 3.3, 4, 4, 2, 3), chance.pick(0.88, 0.91, 0.94, 0.97, 1)
        return slab(kind, Material.BASE, half, thickness, taper)
    # A sloping rim is one wide bevel. A lipped one is a wall with a rounded shoulder.
    inset, wall = (chance.uniform(2, 4.5), 0.6) if rim == "sloping" else (1.2, 2.8)
    inset, bevel = min(inset, min(half) / 3), chance.uniform(3.5, 4.5) - wall
    tapers = (1 - inset / half[0], 1 - inset / half[1])
    shape = slab(kind, Material.BASE, half, wall)
    return shape.add(kind, (0, 0, wall + bevel / 2), (*half, bevel / 2), Material.BASE, taper=tapers)


def miniature_things(chance: Chance, troops: Troops) -> list[Thing]:
    """One model: its base first, then what stands on it."""
    army, width, depth = troops.army, troops.base.width_mm, troops.base.depth_mm
    if troops.flying_stand:
        stand = slab(ROUND, Material.CLEAR, (depth / 2, width / 2), 2.5, 0.95)
        stand.limb((0, 0, 2), (0, 0, troops.lift + 12 * troops.scale), 2.2, Material.CLEAR, taper=0.6)
        things, floor = [Thing(stand, Finish(gloss=0.7))], 2.5
    else:
        things = [Thing(troops.base_shape, replace(army.basing, grain=chance.uniform(0.6, 1.4)))]
        floor = things[0].top
        if troops.groundwork:
            heap = chance.choice(troops.groundwork)
            things.append(replace(heap, offset=heap.offset + point(0, 0, floor)))
        if chance.odds(army.tufted_share):
            tufts = sculpt(scenery.tufts, chance)
            things.append(Thing(tufts, army.tufts, point(0, 0, floor), yaw(chance.angle()), min(width, depth) / 25))
    for along, across in troops.crowd:
        shape = figures.posed(troops.figure, troops.family, chance.randrange(POSES))
        paint = replace(army.paint, grain=chance.uniform(0.4, 0.9) / math.sqrt(troops.scale))
        at = point(along * depth, across * width, floor + troops.lift) + chance.jitter(1.5, 1.5, 0)
        things.append(Thing(shape, paint, at, yaw(chance.within(0.3)), troops.scale * chance.uniform(0.95, 1.05)))
    return things


def filler_things(chance: Chance, army: Army, base: Base) -> list[Thing]:
    """A piece of scenery on a base, which takes the place of several models in a block."""
    plinth = Thing(base_shape(chance, base, army.rim), army.basing)
    shape = sculpt(chance.pick(scenery.rocks, scenery.tree, scenery.tower, scenery.stores), chance)
    scale = 0.9 * min(base.width_mm, base.depth_mm) / float(np.ptp(shape.box[:, :2], axis=0).max())
    at = shape.box.mean(0) * (-scale, -scale, 0) + point(0, 0, plinth.top)
    return [
        plinth,
        Thing(shape, replace(army.tufts, colours=[*army.tufts.colours, *army.paint.colours[4:]]), at, scale=scale),
    ]


def tray_thing(chance: Chance, army: Army, half: tuple[float, float], floor: float, lipped: bool) -> Thing:
    """A movement tray, for a block of these half-sizes."""
    margin = chance.uniform(3, 6) if lipped else 4
    shape = slab(SQUARE, Material.MASONRY, (half[0] + margin, half[1] + margin), floor)
    lip = floor + chance.uniform(2, 4)
    for side in (-1, 1) if lipped else ():
        shape.merge(slab(SQUARE, Material.MASONRY, (margin / 2, half[1]), lip), (side * (half[0] + margin / 2), 0, 0))
        shape.merge(
            slab(SQUARE, Material.MASONRY, (half[0] + margin, margin / 2), lip), (0, side * (half[1] + margin / 2), 0)
        )
    earth, _, _, rim = army.basing.colours
    return Thing(shape, Finish([rim, earth]))
