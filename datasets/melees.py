"""The hardest of what players field: figures of every build, on landscaped bases, packed rim to rim."""

import math
from dataclasses import replace

from ..core.arrays import Floats
from ..core.bases import Oval, Rect, Round
from . import figures, scenery, sculpts
from .armies import Army, Troops, base_of, close_order_troops, in_dark_paint, miniature_things, troops_on
from .chance import Chance
from .scene import SIDES, Prop, Scene
from .solids import ROUND, SPHERE, SQUARE, Finish, Material, Shape, Thing, point, polar, sculpt, slab, yaw
from .tables import new_army
from .terrain import stonework
from .units import has_room, reach_of, stand_block, stand_loose, stand_model

# Sizes are (width, depth).
_SMALL = tuple((d, d) for d in (25, 25, 25, 28.5, 32, 32, 32, 40))
_MIDDLING = (*((d, d) for d in (40, 40, 50, 50, 60)), (35, 60), (42, 75), (52, 90))
_LARGE = (*((d, d) for d in (60, 80, 100, 130)), (70, 105), (92, 120), (105, 170))
_BUILDS = (sculpts.brute, sculpts.serpent, sculpts.walker, sculpts.treeman, figures.monster)
_MOUNTS = (figures.knight, figures.beast)


def stand_melee(scene: Scene, at: Floats) -> None:
    """Units of two armies, each standing against those before it."""
    chance, first = scene.chance, len(scene.models)
    armies = [new_army(scene, side) for side in SIDES]
    armies = [in_dark_paint(chance, army) if chance.odds(0.12) else army for army in armies]
    for _ in range(chance.randint(2, 6)):
        troops = landscaped(chance, varied_troops(chance, chance.choice(armies)))
        in_ranks = chance.odds({Rect: 1, Oval: 0.6, Round: 0.12}[type(troops.base)]) and troops.count > 1
        stand = stand_block if in_ranks else stand_loose
        for _ in range(12):
            if others := scene.models[first:]:
                other = chance.choice(others)
                at = other.at + polar(chance.angle(), other.radius + reach_of(troops.base) + chance.uniform(0.1, 4))
            elif not has_room(scene, at, reach_of(troops.base)):
                at = at + chance.jitter(50, 50, 0)
            if stand(scene, troops, at, chance.angle()):
                break


def varied_troops(chance: Chance, army: Army) -> Troops:
    """Slight or overhanging, on foot or in the air."""
    sizes = chance.pick(*[_SMALL] * 5, *[_MIDDLING] * 3, _LARGE)
    base, lift = base_of(chance.choice(sizes), square=False), 0.0
    if sizes is _SMALL:
        figure = chance.pick(*[figures.soldier] * 10, sculpts.prone, sculpts.brute, sculpts.brute, *_BUILDS)
    elif sizes is _MIDDLING:
        figure = chance.pick(*_BUILDS * 2, *_MOUNTS, sculpts.gun_team, sculpts.bird, sculpts.skimmer)
    else:
        figure = chance.pick(*_BUILDS, *[sculpts.skimmer] * 3, figures.dragon)
    if sizes is not _LARGE and chance.odds(0.12):
        base = Rect(width_mm=(width := chance.pick(20, 25, 40)), depth_mm=width * chance.pick(1, 1, 2))
    count = {_SMALL: chance.pick(3, 5, 6, 8, 10), _MIDDLING: chance.pick(1, 3, 3, 5), _LARGE: 1}[sizes]
    troops = troops_on(chance, army, base, figures.soldier if figure is sculpts.prone else figure, count)
    if figure is sculpts.skimmer or (figure is sculpts.brute and chance.odds(0.2)):
        lift = chance.uniform(0.2, 0.7) * base.width_mm
    scale = troops.scale * chance.uniform(0.8, 1.3 if figure is figures.soldier else 1.05)
    return replace(troops, figure=figure, scale=scale, lift=lift, flying_stand=bool(lift) and chance.odds(0.5))


def landscaped(chance: Chance, troops: Troops) -> Troops:
    """Most get a mound of filler out to the rim, or rocks and plants for the figure to stand among."""
    base, roll = troops.base, chance.random()
    half, width = (base.depth_mm / 2, base.width_mm / 2), min(base.width_mm, base.depth_mm)
    if roll < 0.25:
        earth, patches, _, rim = troops.army.basing.colours
        kind, rise = SQUARE if isinstance(base, Rect) else ROUND, chance.uniform(1, 3.5)
        mound = slab(kind, Material.MASONRY, half, rise, chance.uniform(0.6, 0.85))
        if kind == ROUND:
            mound = chance.pick(mound, Shape().add(SPHERE, (0, 0, 0), (*half, rise), Material.MASONRY))
        sand = Finish([earth, patches], grain=chance.uniform(0.5, 1.2), wash=chance.uniform(0.3, 1))
        basing = replace(troops.army.basing, colours=[earth, patches, earth, chance.pick(earth, earth, rim)])
        washer = slab(kind, Material.BASE, half, chance.uniform(0.6, 3))
        return replace(
            troops,
            army=replace(troops.army, basing=basing),
            base_shape=washer,
            groundwork=(Thing(mound, sand),),
            lift=troops.lift + rise * 0.7,
        )
    if roll < 0.6:
        finish, heaps = chance.pick(stonework(chance), replace(troops.army.paint, pattern=(1, 1, 1))), []
        for _ in range(4):
            heap = sculpt(chance.pick(scenery.rocks, scenery.rocks, scenery.tufts, scenery.debris), chance)
            scale = width * chance.uniform(0.4, 0.85) / max(float((heap.box[1] - heap.box[0]).max()), 12)
            heaps.append(Thing(heap, finish, heap.box.mean(0) * (-scale, -scale, 0), scale=scale))
        return replace(troops, groundwork=tuple(heaps), lift=troops.lift + chance.uniform(0, 0.15) * width)
    return troops


def coin_troops(chance: Chance, army: Army) -> Troops:
    """Historical figures on pennies or washers: sanded all over, with no rim, and hardly wider than their feet."""
    diameter, earth = chance.pick(19, 20, 20, 22, 25), chance.earth()
    figure = chance.pick(figures.soldier, figures.soldier, sculpts.prone)
    troops = troops_on(chance, army, Round(diameter_mm=diameter), figures.soldier, chance.pick(1, 2, 3, 5, 8))
    patches = chance.pick(earth, earth * chance.uniform(0.6, 1.3), chance.foliage())
    sand = Finish([earth, patches], grain=chance.uniform(0.5, 1.2), wash=chance.uniform(0.2, 0.9))
    return replace(
        troops,
        army=replace(army, basing=sand),
        base_shape=slab(ROUND, Material.MASONRY, (diameter / 2,) * 2, chance.uniform(1.2, 3), chance.uniform(0.8, 1)),
        figure=figure,
        scale=chance.uniform(0.8, 1.1),
    )


def _push_together(scene: Scene, troops: Troops, at: Floats, turn: float) -> None:
    """In files that were lined up by hand, each a little ahead of the next or behind it."""
    chance, base, files = scene.chance, troops.base, scene.chance.pick(1, 2, 3, 3, 4)
    slack, places = chance.uniform(0.3, 3), []
    for file in range(files):
        front = point(chance.within(2 * slack), (file - (files - 1) / 2) * (base.width_mm + slack))
        for rank in range(math.ceil(troops.count / files)):
            behind = point(-rank * (base.depth_mm + slack), 0) + chance.jitter(slack / 3, slack / 3, 0)
            places.append(at + yaw(turn) @ (front + behind))
    unit = scene.new_unit(troops.army.side)
    for place in [place for place in places if has_room(scene, place, reach_of(base))]:
        stand_model(scene, unit, base, miniature_things(chance, troops), place, turn + chance.within(slack / 50))


def stand_brigade(scene: Scene, at: Floats) -> None:
    """Strips of small figures side by side, on the mat or along a rampart."""
    chance, turn = scene.chance, scene.chance.angle()
    troops = close_order_troops(chance, new_army(scene, SIDES[0]))
    if chance.odds(0.15):
        troops = replace(troops, figure=sculpts.bird, crowd=((0, 0),), scale=chance.uniform(0.9, 1.5))
    margins = chance.uniform(0.65, 1), chance.uniform(0.85, 1)
    troops = replace(troops, crowd=tuple((along * margins[0], across * margins[1]) for along, across in troops.crowd))
    troops, base = landscaped(chance, troops) if chance.odds(0.6) else troops, troops.base
    if chance.odds(0.75):
        _push_together(scene, troops, at, turn)
        return
    count, height = chance.randint(2, 6), chance.uniform(20, 70)
    half = base.depth_mm / 2 + chance.uniform(1, 6), count * (base.width_mm + 1) / 2 + chance.uniform(0, 40)
    if not scene.is_free(at, half[1] * 0.8):
        return
    wall = slab(SQUARE, Material.MASONRY, half, height)
    for y in range(-int(half[1]), int(half[1]), 12):
        wall.add(SQUARE, (half[0] + 2, y, height / 2 + 4), (2, 4, height / 2 + 4), Material.MASONRY)
    things = [Thing(wall, stonework(chance))]
    scene.add(Prop(things=things, at=at, turn=turn, radius=math.hypot(*half) * 0.8, category="terrain"))
    unit = scene.new_unit(troops.army.side)
    for file in range(count):
        place = at + yaw(turn) @ point(0, (file - (count - 1) / 2) * (base.width_mm + 1))
        model = stand_model(scene, unit, base, miniature_things(chance, troops), place, turn + chance.within(0.03))
        model.at = place + point(0, 0, height)
