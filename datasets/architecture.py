"""Large random scenery such as clubs own, standing on z = 0: kits of ruins and castles, foam rocks, flocked trees."""

import math
from itertools import pairwise, product

import numpy as np

from ..core.arrays import Floats
from .chance import Chance
from .figures import random_outfit, soldier
from .solids import KINDS, PAINTS, ROUND, SPHERE, SQUARE, Material, Shape, pitch, point, polar, slab, yaw

ARMOUR, CLOTH, TRIM, _, METAL, DARK, LEATHER = PAINTS
MASONRY, FOLIAGE = Material.MASONRY, Material.FOLIAGE


def gothic_ruin(chance: Chance) -> Shape:
    """Two to four broken walls of several storeys, with buttresses, pointed windows, spires and floors."""
    shape, bay, storey = Shape(), chance.uniform(16, 34), chance.uniform(35, 75)
    stone, thick, storeys = chance.pick(MASONRY, ARMOUR), chance.uniform(2, 5), chance.pick(1, 1, 2, 2, 3)
    is_pierced, corner, sides = chance.odds(0.65), point(0, 0), [chance.randint(2, 6), chance.randint(1, 4)] * 2
    for side, bays in enumerate(sides[: chance.pick(1, 2, 2, 2, 3, 4)]):
        turn = yaw(side * math.pi / 2)
        for number in range(bays):
            whole = 1 - chance.uniform(0, 0.8) * abs(number - bays * (side == 0)) / bays
            top, foot = storey * storeys * whole, corner + turn @ (number * bay, 0, 0)
            shape.add(SQUARE, foot + point(0, 0, top / 2), (3, thick + 3, top / 2), stone, turn, 0.8)
            if chance.odds(0.5):
                shape.limb(foot + point(0, 0, top), foot + point(0, 0, top + 16), 3, stone, SQUARE, 0.1)
            for floor in np.arange(0, top - storey / 3, storey):
                _add_bay(shape, foot + point(0, 0, floor), turn, (bay, thick, storey), stone, is_pierced)
        corner = corner + turn @ (bays * bay, 0, 0)
    for floor in range(1, storeys + chance.odds(0.3)):
        half = point(sides[0] * bay * chance.uniform(0.2, 0.5), sides[1] * bay * chance.uniform(0.2, 0.5), 1.5)
        shape.add(SQUARE, (sides[0] * bay - half[0], half[1], floor * storey * 0.9), half, chance.pick(stone, METAL))
    shape.add_details(chance, 70, 0.8, 3.5, (stone, stone, stone, METAL, TRIM))
    return shape


def _add_bay(
    shape: Shape, foot: Floats, turn: Floats, size: tuple[float, float, float], stone: Material, is_pierced: bool
) -> None:
    bay, thick, storey = size
    for middle, half in ((0.15, 0.15), (0.92, 0.08)):
        shape.add(SQUARE, foot + turn @ (bay / 2, 0, storey * middle), (bay / 2, thick, storey * half), stone, turn)
    if not is_pierced:
        shape.add(SQUARE, foot + turn @ (bay / 2, 0, storey / 2), (bay / 2, thick / 2, storey / 2), stone, turn)
    for start in (0, bay / 2, bay):
        low, apex = foot + turn @ (start, 0, storey * 0.3 * (1 + (start != bay / 2))), (bay / 2, 0, storey * 0.9)
        shape.limb(low, foot + turn @ apex, thick * 0.7, stone, SQUARE, 1)


def cottage(chance: Chance) -> Shape:
    """Timbered, under rows of tiles."""
    length, width, height = chance.uniform(30, 70), chance.uniform(22, 45), chance.uniform(30, 85)
    shape, slope = slab(SQUARE, chance.pick(MASONRY, ARMOUR), (length, width), height), chance.uniform(0.5, 1)
    ridge, tiles = width * math.tan(slope), chance.pick(CLOTH, TRIM, LEATHER, DARK, MASONRY)
    shape.add(SQUARE, (0, 0, height + ridge / 2), (length, width, ridge / 2), MASONRY, taper=(1, 0.02))
    for side in (-1, 1):
        for up in np.linspace(-0.1, 0.95, chance.randint(5, 10)):
            lie = yaw(side * math.pi / 2) @ pitch(slope - 0.12)
            shape.add(SQUARE, (0, side * width * (1 - up), height + ridge * up + 2), (7, length + 4, 1.2), tiles, lie)
    for turn, along, across in ((yaw(0), length, width), (yaw(math.pi / 2), width, length)):
        for x in np.linspace(-along, along, chance.randint(3, 6)):
            shape.add(SQUARE, turn @ (x, 0, height / 2), (1.5, across + 1, height / 2), LEATHER, turn)
            if chance.odds(0.5):
                shape.add(SQUARE, turn @ (x * 0.7, 0, height * 0.6), (4, across + 0.5, 6), DARK, turn)
    shape.add(SQUARE, (chance.within(length), width / 3, height + ridge), (5, 5, 14), MASONRY)
    return shape


def flat_house(chance: Chance) -> Shape:
    """Blocks with parapets and small windows, at any scale."""
    shape, storey = Shape(), chance.uniform(16, 45)
    for _ in range(chance.randint(1, 3)):
        length, width, height = chance.uniform(20, 60), chance.uniform(18, 40), storey * chance.randint(1, 3)
        house = slab(SQUARE, MASONRY, (length, width), height)
        for turn, along, across in ((yaw(0), length, width), (yaw(math.pi / 2), width, length)):
            for side in (-1, 1):
                house.add(SQUARE, turn @ (0, side * across, height), (along + 1, 1.2, 3), MASONRY, turn)
            for x in np.arange(8 - along, along - 5, storey * 0.6):
                for z in np.arange(storey * 0.6, height, storey):
                    house.add(SQUARE, turn @ (x, 0, z), (storey / 10, across + 0.3, storey / 7), DARK, turn)
        shape.merge(house, chance.jitter(35, 30, 0))
    return shape


def keep(chance: Chance) -> Shape:
    """A tower with battlements, and perhaps a curtain wall."""
    radius, height, kind = chance.uniform(22, 55), chance.uniform(40, 150), chance.pick(ROUND, SQUARE)
    stone = chance.pick(MASONRY, MASONRY, ARMOUR)
    shape = slab(kind, stone, (radius, radius), height, chance.uniform(0.85, 1))
    shape.add(kind, (0, 0, height - 5), (radius * 1.1, radius * 1.1, 5), stone)
    for angle in np.linspace(0, math.tau, round(radius / 2.5), endpoint=False):
        out = radius / (max(abs(math.cos(angle)), abs(math.sin(angle))) if kind == SQUARE else 1)
        shape.add(SQUARE, polar(angle, out * 1.05, height + 5), (3, 4.5, 7), stone, yaw(angle), chance.uniform(0.4, 1))
        for _ in range(3):
            boss = polar(angle, out * 0.95, chance.uniform(0, height))
            shape.add(chance.choice(KINDS), boss, chance.size(2, 7), chance.pick(stone, stone, DARK), yaw(angle))
    if chance.odds(0.4):
        length, top = chance.uniform(60, 130), height * 0.55
        shape.add(SQUARE, (length, 0, top / 2), (length, 14, top / 2), stone)
        for x in np.arange(radius, 2 * length, 11):
            shape.add(SQUARE, (x, 13, top + 4), (3.5, 1.8, 5), stone)
    shape.add_spikes(chance, chance.pick(0, 0, 25))
    return shape


def shrine(chance: Chance) -> Shape:
    """Pillars on a stepped plinth, under round capitals that bear statues or flames: each is much like a model."""
    shape, radius, stone = Shape(), chance.uniform(18, 75), chance.pick(MASONRY, ARMOUR, ARMOUR)
    kind, steps, count = chance.pick(ROUND, SQUARE), chance.randint(1, 5), max(1, round(radius / chance.uniform(9, 25)))
    for step in range(1, steps + 1):
        shape.merge(slab(kind, stone, (radius + 5 * (steps - step),) * 2, 6 * step))
    for angle in np.linspace(0, math.tau * chance.uniform(0.5, 1), count, endpoint=False):
        foot, thick = polar(angle, radius * 0.8 * (count > 1), 6 * steps), chance.uniform(6, 11)
        top = foot + point(0, 0, chance.uniform(15, 120))
        shape.limb(foot, top, thick, stone, chance.pick(ROUND, ROUND, SQUARE), 0.85)
        for at, wider in ((foot, 1.5), (top - point(0, 0, 5), 1.15), (top, 1.45)):
            shape.add(ROUND, at, (thick * wider, thick * wider, 2), stone)
        if chance.odds(0.6):
            statue = Shape()
            statue.parts = [part._replace(material=stone) for part in soldier(chance, random_outfit(chance)).parts]
            shape.merge(statue, top, chance.uniform(0.5, 1 + (count == 1)))
        else:
            shape.limb(top, top + chance.jitter(4, 4, 8) + point(0, 0, 16), 5, chance.pick(stone, TRIM), SPHERE)
    shape.add_details(chance, 40, 1, 4, (stone, stone, METAL))
    return shape


def gateway(chance: Chance) -> Shape:
    """An arch or a lintel on two carved piers. Its threshold makes the whole of it a footprint."""
    span, thick, height = chance.uniform(22, 60), chance.uniform(7, 24), chance.uniform(45, 120)
    stone, rise = chance.pick(MASONRY, ARMOUR, ARMOUR), span * chance.pick(0.1, 0.6, 1, 1.3)
    shape = slab(SQUARE, chance.pick(stone, stone, Material.GROUND), (span, thick), chance.uniform(0.3, 4))
    for side in (-1, 1):
        shape.add(SQUARE, (side * span, 0, height / 2), (9, thick, height / 2), stone, taper=chance.uniform(0.7, 1))
        shape.add(SQUARE, (side * span, 0, 6), (14, thick + 5, 6), stone, taper=0.8)
    arc = [point(span * math.cos(turn), 0, height + rise * math.sin(turn)) for turn in np.linspace(0, math.pi, 9)]
    for start, end in pairwise(arc):
        shape.limb(start, end, 7, stone, SQUARE, 1, thick / 7)
    shape.add_details(chance, chance.pick(20, 90), 1, 6, (stone, stone, stone, METAL))
    shape.add_spikes(chance, chance.pick(0, 0, 20))
    return shape


def idol(chance: Chance) -> Shape:
    """A heap of bulbs, horns and bones on a mound, or a statue on a plinth: sculpted as finely as any figure."""
    if chance.odds(0.35):
        half, height = chance.uniform(14, 26), chance.uniform(15, 50)
        shape = slab(SQUARE, ARMOUR, (half, half), height, 0.9)
        for z, wider in ((2, chance.uniform(1.2, 1.9)), (6, 1.15), (height, 1.1)):
            shape.add(SQUARE, (0, 0, z), (half * wider, half * wider, 2), ARMOUR)
        shape.merge(soldier(chance, random_outfit(chance)), (0, 0, height + 2), chance.uniform(1, 2))
        return shape
    size, shape = chance.uniform(22, 60), Shape()
    for _ in range(9):
        shape.add(SPHERE, chance.jitter(size * 0.7, size * 0.6, 0), (size / 2, size / 2.5, size / 7), ARMOUR)
    for _ in range(chance.randint(3, 14)):
        foot = chance.jitter(size * 0.6, size * 0.6, 0)
        tip = foot * chance.uniform(0.3, 1.5) + point(0, 0, size * chance.uniform(0.3, 1.8))
        shape.limb(foot, tip, size * chance.uniform(0.08, 0.35), chance.choice(PAINTS), chance.choice(KINDS), 0.4)
    shape.add_details(chance, 90, 1, 4.5)
    shape.add_spikes(chance, chance.pick(0, 20, 50))
    return shape


def crag(chance: Chance) -> Shape:
    """Carved foam in layers, or a cluster of spires."""
    shape, size, is_layered = Shape(), chance.uniform(25, 80), chance.odds(0.6)
    rock, layers, drift = chance.pick(MASONRY, ARMOUR, Material.GROUND), chance.randint(3, 8), point(0, 0)
    for layer in range(layers):
        reach, drift = size * (1 - 0.6 * layer / layers), drift + chance.jitter(5, 5, 0)
        for _ in range(5):
            at, turn = drift + chance.jitter(reach * 0.7, reach * 0.4, 0), yaw(chance.angle())
            if is_layered:
                half = reach * chance.uniform(0.4, 0.7), reach * chance.uniform(0.3, 0.5), 8
                shape.add(chance.choice(KINDS), at + point(0, 0, 5 + 11 * layer), half, rock, turn, 0.8)
            else:
                tip = at + chance.jitter(12, 12, 0) + point(0, 0, chance.uniform(10, 16 * layer + 20))
                shape.limb(at, tip, chance.uniform(5, 13), rock, chance.pick(ROUND, SQUARE), chance.uniform(0.1, 0.7))
    return shape


def outcrop(chance: Chance) -> Shape:
    """A long, low rock or a fallen trunk on its own base, of about a tank's size and colour."""
    length, width = chance.uniform(30, 80), chance.uniform(12, 30)
    shape = slab(ROUND, chance.pick(Material.GROUND, FOLIAGE, LEATHER), (length * 1.3, width * 1.7), 3, 0.85)
    for _ in range(chance.randint(3, 12)):
        half = length * chance.uniform(0.3, 0.8), width * chance.uniform(0.3, 0.8), chance.uniform(4, 14)
        turn, at = yaw(chance.within(0.3)) @ pitch(chance.within(0.2)), chance.jitter(length / 3, width / 3, 3) + 5
        shape.add(chance.pick(SQUARE, SQUARE, SPHERE), at, half, chance.pick(MASONRY, ARMOUR), turn, 0.75)
    return shape


def field(chance: Chance) -> Shape:
    """Furrows or rows of crops, within a low wall or a hedge."""
    length, width = chance.uniform(35, 90), chance.uniform(25, 60)
    shape, border = slab(SQUARE, LEATHER, (length + 6, width + 6), 2), chance.pick(MASONRY, FOLIAGE)
    for y in np.arange(6 - width, width - 4, chance.uniform(5, 16)):
        shape.limb((5 - length, y, 2), (length - 5, y, 2), chance.uniform(1, 4), chance.pick(LEATHER, FOLIAGE), taper=1)
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)]) * (length, width, 0)
    for start, end in pairwise(corners):
        for at in np.linspace(start, end, round(math.dist(start, end) / 7)):
            shape.add(SPHERE, at + chance.jitter(1, 1, 1) + point(0, 0, 4), chance.size(3, 6), border)
    return shape


def standing_crop(chance: Chance) -> Shape:
    """A cut of plastic grass or of doormat: stalks in ranks and files, as a regiment's spears are."""
    pace, height, splay = chance.uniform(6, 13), chance.uniform(8, 26), chance.uniform(0.15, 0.6)
    length, width, thick = pace * chance.uniform(4, 9), pace * chance.uniform(2, 5), chance.uniform(0.4, 1)
    shape = slab(SQUARE, chance.pick(CLOTH, LEATHER), (length, width), chance.uniform(1, 3))
    for x, y in product(*(np.arange(pace / 2 - half, half, pace) for half in (length, width))):
        shape.limb((x, y, 0), root := point(x, y, height / 4), pace / 6, CLOTH)
        for _ in range(6):
            tip = root + height * (point(0, 0, 0.7) + chance.jitter(splay, splay, 0.2))
            shape.limb(root, tip, thick / 2, chance.pick(ARMOUR, ARMOUR, TRIM), taper=0.3, wide=2.5)
    return shape


def pylon(chance: Chance) -> Shape:
    """A lattice mast or a gantry."""
    shape, foot, storeys = Shape(), chance.uniform(14, 35), chance.randint(3, 7)
    step, thick, narrowing = chance.uniform(18, 30), chance.uniform(0.8, 2.2), chance.pick(0, 0.8)
    for storey, corner in np.ndindex(storeys, 4):
        low, high = (foot * (1 - narrowing * each / storeys) for each in (storey, storey + 1))
        here, there = (turn * math.pi / 2 for turn in (corner, corner + 1))
        for start, end in ((here, here), (here, there), (there, here)):
            shape.limb(polar(start, low, storey * step), polar(end, high, (storey + 1) * step), thick, METAL, SQUARE, 1)
    return shape


def copse(chance: Chance) -> Shape:
    """Dense trees of fine flock, on one base."""
    shape, count = Shape(), chance.pick(1, 1, 2, 3)
    half = 16 + 14 * count, 16 + 9 * count
    shape.merge(slab(ROUND, chance.pick(Material.GROUND, MASONRY, FOLIAGE), half, 3, 0.9))
    for _ in range(count):
        foot = chance.jitter(half[0] - 22, half[1] - 22, 0)
        height, spread = chance.uniform(25, 130), chance.uniform(14, 32)
        pointed = chance.odds(0.4)
        shape.limb(foot, foot + point(0, 0, height / 2), 3, LEATHER)
        crown = spread * 0.7, spread * 0.7, height * 0.4
        shape.add(ROUND if pointed else SPHERE, foot + point(0, 0, height * 0.58), crown, FOLIAGE, taper=0.1)
        for up in np.linspace(0.02, 0.98, 120):
            out = spread * (1 - up if pointed else 2 * math.sqrt(up * (1 - up))) * chance.uniform(0.65, 1)
            tuft = foot + polar(chance.angle(), out, height * (0.18 + 0.82 * up))
            shape.add(SPHERE, tuft, chance.size(1.5, 6), FOLIAGE, pitch(chance.angle()))
    return shape


def fence(chance: Chance) -> Shape:
    """A zigzag of stakes, railings or plates."""
    shape, at, heading = Shape(), point(0, 0), 0.0
    height, step, wood = chance.uniform(14, 38), chance.uniform(4, 9), chance.pick(LEATHER, METAL, ARMOUR, MASONRY)
    for _ in range(chance.randint(1, 4)):
        end = at + polar(heading, chance.uniform(30, 70))
        for post in np.linspace(at, end, round(math.dist(at, end) / step)):
            tip = post + point(0, 0, height) + chance.jitter(2, 2, 5)
            shape.limb(post, tip, step * chance.uniform(0.2, 0.5), wood, SQUARE, chance.uniform(0.3, 1))
        for z in (3, height * 0.7):
            shape.limb(at + point(0, 0, z), end + point(0, 0, z), 2.5, wood, SQUARE, 1)
        at, heading = end, chance.within(1)
    shape.add_details(chance, 20, 1, 4, (wood, METAL, TRIM))
    return shape


def container(chance: Chance) -> Shape:
    """Ribbed, and as large as a tank."""
    length, width, height = chance.uniform(35, 62), chance.uniform(20, 30), chance.uniform(30, 60)
    shape = slab(SQUARE, ARMOUR, (length, width), height)
    for x in np.arange(-length, length + 1, chance.uniform(5, 14)):
        shape.add(SQUARE, (x, 0, height / 2), (1.3, width + 1.2, height / 2 + 1.2), ARMOUR)
    shape.add_details(chance, 12, 1, 4, (METAL, TRIM))
    return shape
