"""Random scenery, standing on z = 0."""

import math

import numpy as np

from .chance import Chance
from .solids import KINDS, PAINTS, ROUND, SPHERE, SQUARE, Material, Shape, pitch, point, polar, slab, yaw

ARMOUR, CLOTH, TRIM, _, METAL, DARK, LEATHER = PAINTS
MASONRY, FOLIAGE = Material.MASONRY, Material.FOLIAGE


def tufts(chance: Chance) -> Shape:
    """Grass and pebbles for a 25 mm base."""
    shape = Shape()
    for _ in range(chance.randint(1, 5)):
        where, kind = polar(chance.angle(), chance.uniform(4, 9), 0.4), chance.pick(SPHERE, SPHERE, SQUARE)
        shape.add(kind, where, chance.size(0.9, 3), chance.pick(FOLIAGE, FOLIAGE, MASONRY), yaw(chance.angle()), 0.7)
    return shape


def ruin(chance: Chance) -> Shape:
    """Two broken walls with windows, meeting at the origin."""
    shape, bay, storey, thick = Shape(), chance.uniform(14, 32), chance.uniform(35, 70), chance.uniform(1.5, 5)
    long, short = chance.randint(2, 6), chance.randint(0, 4)
    for turn, bays in ((yaw(0), long), (yaw(math.pi / 2), short)):
        for number in range(bays):
            top = storey * max(0.2, chance.uniform(1, 2) * (1 - number / bays))
            pillar = (number, 0.22, 0.0, top)
            sill = (number + 0.5, 0.3, 0.0, min(top, storey * 0.35))
            lintel = (number + 0.5, 0.3, top * 0.75, top * chance.uniform(0.8, 1))
            for along, half_width, low, high in (pillar, sill, lintel):
                half = (bay * half_width, thick * chance.uniform(0.8, 1.3), (high - low) / 2)
                shape.add(SQUARE, turn @ (along * bay, 0, (low + high) / 2), half, MASONRY, turn)
    if short and chance.odds(0.5):
        floor = point(long * bay * 0.25, short * bay * 0.3)
        shape.add(SQUARE, floor + point(0, 0, storey), floor + point(0, 0, 1.5), MASONRY)
    shape.add_details(chance, 40, 1, 5, (MASONRY, MASONRY, MASONRY, METAL, TRIM))
    for _ in range(chance.randint(0, 14)):
        rubble = (chance.uniform(0, long * bay), chance.uniform(0, 30), 2)
        _add_rock(shape, chance, rubble, chance.size(2, 7))
    return shape


def _add_rock(
    shape: Shape, chance: Chance, where: tuple[float, ...], half: tuple[float, ...], material: Material = MASONRY
) -> None:
    turn = yaw(chance.angle()) @ pitch(chance.angle())
    shape.add(chance.pick(SPHERE, SQUARE), where, half, material, turn, chance.uniform(0.5, 1))


def building(chance: Chance) -> Shape:
    """With a pitched roof, or a cluttered one."""
    length, width, height = chance.uniform(25, 70), chance.uniform(18, 45), chance.uniform(24, 90)
    shape = slab(chance.pick(SQUARE, SQUARE, SQUARE, ROUND), MASONRY, (length, width), height)
    if chance.odds(0.5):
        tiles = chance.pick(MASONRY, CLOTH)
        for side in (-1, 1):
            middle = (side * length / 2, 0, height + length * 0.3)
            shape.add(SQUARE, middle, (length * 0.65, width + 4, 2), tiles, pitch(side * 0.6))
    else:
        for _ in range(chance.randint(1, 7)):
            where, radius = point(0, 0, height) + chance.jitter(length * 0.7, width * 0.6, 0), chance.uniform(3, 14)
            half, material = (radius, radius, chance.uniform(1, 12)), chance.pick(MASONRY, METAL, TRIM)
            shape.add(chance.pick(ROUND, SQUARE), where, half, material, taper=chance.uniform(0.7, 1))
    for x in np.arange(6 - length, length - 4, chance.uniform(6, 25)):
        window = (chance.uniform(1, 4), width + 1, height * chance.uniform(0.15, 0.51))
        shape.add(SQUARE, (x, 0, height / 2), window, chance.pick(DARK, MASONRY))
    shape.add_details(chance, 14, 1, 5, (MASONRY, METAL, TRIM, DARK))
    return shape


def blockhouse(chance: Chance, half: tuple[float, float], height: float) -> Shape:
    """A building whose flat roof is left clear for models."""
    shape = slab(SQUARE, MASONRY, half, height)
    for axis in (0, 1):
        turn, along, across = yaw(axis * math.pi / 2), half[axis], half[1 - axis]
        for x in np.arange(12 - along, along - 8, chance.uniform(18, 35)):
            shape.add(SQUARE, turn @ (x, 0, height * 0.55), (4, across + 0.4, height * 0.2), DARK, turn)
    return shape


def tower(chance: Chance) -> Shape:
    shape, radius, floor = Shape(), chance.uniform(18, 45), 0.0
    for _ in range(chance.randint(1, 4)):
        storey, taper = chance.uniform(12, 44), chance.uniform(0.8, 1)
        shape.merge(slab(chance.pick(ROUND, ROUND, SQUARE), MASONRY, (radius, radius), storey, taper), (0, 0, floor))
        floor += storey
        for angle in np.linspace(0, math.tau, chance.randint(4, 12), endpoint=False):
            half, material = point(3, 3.5, 6) + chance.jitter(1, 1.5, 4), chance.pick(MASONRY, MASONRY, METAL)
            where = polar(angle, radius, floor)
            shape.add(chance.choice(KINDS), where, half, material, yaw(angle), chance.uniform(0.2, 1))
        radius *= chance.uniform(0.6, 0.95)
    shape.add_details(chance, 35, 1, 4, (MASONRY, MASONRY, METAL, TRIM, DARK))
    shape.add_spikes(chance, chance.pick(0, 15))
    return shape


def machinery(chance: Chance) -> Shape:
    """A plastic kit: decks with grilles, pipes, rivets and round hatches as wide as a base."""
    shape = Shape()
    for _ in range(chance.randint(1, 3)):
        length, width, height = chance.uniform(25, 60), chance.uniform(20, 40), chance.uniform(8, 70)
        deck = slab(chance.pick(SQUARE, SQUARE, ROUND), MASONRY, (length, width), height, chance.uniform(0.9, 1))
        for _ in range(chance.randint(1, 3)):
            hatch, radius = point(0, 0, height) + chance.jitter(length / 2, width / 3, 0), chance.uniform(6, 17)
            kind = chance.pick(ROUND, ROUND, SQUARE)
            deck.add(kind, hatch, (radius, radius, chance.uniform(1, 4)), MASONRY, taper=0.9)
            deck.add(chance.choice(KINDS), hatch, (radius / 2, radius / 2, chance.uniform(3, 7)), METAL, taper=0.7)
            for angle in np.linspace(0, math.tau, 8, endpoint=False):
                deck.add(SPHERE, hatch + polar(angle, radius * 0.75, 2.5), 1.2, METAL)
        for x in np.arange(-length * 0.8, length * chance.uniform(-0.4, 0.8), chance.uniform(3, 9)):
            deck.add(SQUARE, (x, 0, height / 2), (0.8, width * 1.03, height / 2 + 0.8), MASONRY)
        for y in (-width, width):
            deck.limb((-length, y, height * 0.7), (length, y, height * 0.7), chance.uniform(1.5, 4), METAL, taper=1)
        shape.merge(deck, chance.jitter(35, 35, 0))
    shape.add_details(chance, 40, 0.8, 3.5, (MASONRY, METAL))
    return shape


def tree(chance: Chance) -> Shape:
    shape, height, spread, habit = Shape(), chance.uniform(30, 100), chance.uniform(12, 35), chance.random()
    if chance.odds(0.6):
        radius = chance.uniform(12, 28)
        shape.merge(slab(ROUND, chance.pick(Material.GROUND, MASONRY, FOLIAGE), (radius, radius), 2, 0.9))
    crown = point(0, 0, height * 0.8)
    shape.limb((0, 0, 0), crown + chance.jitter(5, 5, 0), chance.uniform(1.5, 5), LEATHER, taper=0.5)
    if habit > 0.85:  # dead
        for _ in range(12):
            fork = point(0, 0, height * chance.uniform(0.3, 0.8))
            shape.limb(fork, fork + chance.jitter(spread, spread, 5) + (0, 0, 20), 1.6, LEATHER, taper=0.2)
        return shape
    for _ in range(55):
        if habit < 0.35:  # a conifer
            up = chance.random()
            where = polar(chance.angle(), spread * (1 - up) * chance.uniform(0.5, 1), height * (0.25 + 0.8 * up))
        else:
            where = crown + chance.jitter(spread, spread, spread) * 0.75
        shape.add(SPHERE, where, chance.size(0.12 * spread, 0.35 * spread), FOLIAGE, pitch(chance.angle()))
    return shape


def rocks(chance: Chance) -> Shape:
    """Or bushes."""
    shape, size, material = Shape(), chance.uniform(4, 22), FOLIAGE if chance.odds(0.4) else MASONRY
    for _ in range(4 * chance.randint(1, 7)):
        _add_rock(
            shape, chance, tuple(chance.jitter(size * 1.3, size * 1.3, 3)), chance.size(size * 0.3, size), material
        )
    return shape


def stores(chance: Chance) -> Shape:
    """Barrels or crates."""
    shape, radius, kind = Shape(), chance.uniform(6.3, 12.3), chance.pick(ROUND, SQUARE)
    for number in range(chance.randint(1, 7)):
        where, material = point(number % 3 * 2.1, number // 3 * 2.1, 1.3) * radius, chance.pick(MASONRY, ARMOUR, TRIM)
        shape.add(kind, where, (radius, radius, radius * 1.3), material, yaw(chance.within(0.2)))
    return shape


def pipes(chance: Chance) -> Shape:
    shape = Shape()
    for _ in range(chance.randint(1, 7)):
        start, end = point(0, 0, 8) + chance.jitter(50, 20, 0), point(0, 0, 24) + chance.jitter(50, 20, 16)
        shape.limb(start, end, chance.uniform(2, 8), chance.pick(METAL, MASONRY), taper=1)
    return shape


def crater(chance: Chance) -> Shape:
    shape, radius = Shape(), chance.uniform(16, 52)
    for angle in np.linspace(0, math.tau, 26, endpoint=False):
        shape.add(SPHERE, polar(angle, radius), point(8, 10, 5.5) + chance.jitter(2, 2, 2.5), MASONRY, yaw(angle))
    return shape


def wall(chance: Chance) -> Shape:
    """Of dry stone, or a hedge."""
    shape, hedge = Shape(), chance.odds(0.5)
    for z in (4, 12):
        for x in range(-60, 61, 10):
            kind, half = SPHERE if hedge else chance.pick(SPHERE, SQUARE), point(6, 4.5, 5) + chance.jitter(1, 1.5, 1)
            shape.add(kind, (x, chance.within(1), z), half, FOLIAGE if hedge else MASONRY)
    return shape


def wheel(chance: Chance) -> Shape:
    """A tyre or a cog, lying flat."""
    shape, radius = Shape(), chance.uniform(7, 17)
    for angle in np.linspace(0, math.tau, 16, endpoint=False):
        shape.add(SQUARE, polar(angle, radius, 3), (radius / 4, radius / 4.5, 3), DARK, yaw(angle), 0.8)
    if chance.odds(0.5):
        shape.merge(slab(ROUND, METAL, (radius, radius), 4, 0.4))
    return shape


def debris(chance: Chance) -> Shape:
    """Scraps strewn over a hand's breadth."""
    shape, spread = Shape(), chance.uniform(12, 45)
    for _ in range(chance.randint(8, 40)):
        where = (chance.gauss(0, spread), chance.gauss(0, spread), 1)
        _add_rock(shape, chance, where, chance.size(0.6, chance.pick(2, 3, 7)), chance.pick(MASONRY, MASONRY, METAL))
    return shape
