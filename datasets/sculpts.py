"""Miniatures that are no upright soldier or beast. They face +x and stand on z = 0, sized as a `monster` is."""

import math
from dataclasses import replace

import numpy as np

from .chance import Chance
from .figures import ARMOUR, CLOTH, DARK, LEATHER, METAL, SKIN, TRIM, Outfit, beast, soldier
from .solids import KINDS, PAINTS, ROUND, SPHERE, SQUARE, Shape, pitch, point, polar, yaw


def brute(chance: Chance, outfit: Outfit) -> Shape:
    """Hunched, and wider at the shoulders than its base."""
    shape = Shape()
    shape.merge(soldier(chance, replace(outfit, bulk=outfit.bulk + 0.5, hunch=outfit.hunch + 2)), scale=0.95)
    shape.add_details(chance, 70, 0.4, 1.8)
    if outfit.pack is not None:
        shape.add(SPHERE, (-3, 0, outfit.legs + 17), 3 + 2 * outfit.head, outfit.pad_paint)
    return shape


def serpent(chance: Chance, outfit: Outfit) -> Shape:
    """A torso on a coiled tail, or a ghost on a trailing robe."""
    shape, coil, rise = Shape(), chance.uniform(0.5, 2), outfit.legs + 3
    spine = [
        polar(coil * 4 * t + 1, 9 * t, 2 + rise * (1 - t) ** 3) + point(3 - 9 * t, 0) for t in np.linspace(0, 1, 9)
    ]
    for number in range(8):
        shape.limb(spine[number], spine[number + 1], 3.6 - 0.35 * number, outfit.trousers, wide=1 + outfit.robe)
        shape.add(SPHERE, spine[number], 3.3 - 0.35 * number, outfit.trousers)
    shape.merge(soldier(chance, replace(outfit, legs=2, robe=False)), spine[0], 0.8)
    return shape


def bird(chance: Chance, outfit: Outfit) -> Shape:
    """On a wire, with its wings spread."""
    shape, body = Shape(), point(0, 0, outfit.legs * chance.uniform(0.8, 1.8))
    shape.limb((0, 0, 0), body, 0.4, DARK, taper=1)
    shape.limb(body - (9, 0, 1), body + point(9, 0, 1), 2.5, LEATHER, SPHERE)
    for side in (-1, 1):
        tip = body + point(chance.within(6), side * chance.uniform(12, 24), chance.uniform(-2, 14))
        for share in np.linspace(0.1, 1, 9):
            root = body + (tip - body) * share
            shape.limb(root, root + point(-7, side * 4 * share), 0.5, chance.pick(ARMOUR, ARMOUR, TRIM), SPHERE, wide=3)
        shape.limb(body, tip, 1, ARMOUR)
    return shape


def skimmer(chance: Chance, outfit: Outfit) -> Shape:
    """A hull with a crew on its deck, perhaps under balloons. Its parts are no models of their own."""
    shape, length, beam = Shape(), chance.uniform(11, 17), chance.uniform(3.5, 7)
    shape.add(chance.pick(SPHERE, SPHERE, SQUARE), (0, 0, 3), (length, beam, 3.5), ARMOUR, taper=0.7)
    shape.add(ROUND, (0, 0, 5.5), (length * 0.8, beam * 0.9, 0.4), chance.pick(DARK, LEATHER, TRIM))
    for _ in range(chance.randint(0, 3)):
        shape.merge(soldier(chance, outfit), point(0, 0, 6) + chance.jitter(length * 0.6, beam / 2, 0), 0.2)
    for x in np.linspace(-length / 3, length / 3, chance.randint(0, 2)):
        shape.limb((x, 0, 5), top := point(x, 0, chance.uniform(15, 21)), 0.8, METAL)
        shape.add(SPHERE, top, radius := chance.uniform(3.5, 6), outfit.pad_paint)
        shape.add(ROUND, top, (radius * 1.05, radius * 1.05, 0.5), METAL)
    for side in (-1, 1):
        shape.limb((2, 0, 3), (chance.within(9), side * (beam + outfit.legs / 2), 3), 0.5, ARMOUR, SQUARE, 0.5, 7)
    shape.add_details(chance, 50, 0.2, 1.1)
    return shape


def walker(chance: Chance, outfit: Outfit) -> Shape:
    """A machine or a spider on jointed legs."""
    shape, hip, legs = Shape(), point(0, 0, outfit.legs * chance.uniform(0.5, 1.2)), chance.pick(2, 2, 3, 4, 6, 8)
    for angle in np.linspace(0, math.tau, legs, endpoint=False) + math.pi / legs:
        knee, foot = polar(angle, chance.uniform(5, 11), hip[2] * chance.uniform(0.5, 1.3)), polar(angle, 9)
        shape.limb(hip, knee, 3.2 / legs**0.5, METAL)
        shape.limb(knee, foot, 4 / legs**0.5, ARMOUR, chance.pick(ROUND, SQUARE), 0.6)
    for _ in range(chance.randint(2, 4)):
        where = hip + point(0, 0, 4) + chance.jitter(3, 2, 2)
        shape.add(chance.choice(KINDS), where, chance.size(3, 7), ARMOUR, pitch(chance.within(0.4)), 0.8)
    for side in (-1, 1):
        shoulder = hip + point(0, side * 7.5, 5)
        shape.add(chance.choice(KINDS), shoulder, 3, outfit.pad_paint)
        shape.limb(shoulder, shoulder + point(9, 0, -3) + chance.jitter(4, 3, 4), 1.5, chance.pick(METAL, DARK))
    shape.add_details(chance, 60, 0.2, 1.3)
    return shape


def gun_team(chance: Chance, outfit: Outfit) -> Shape:
    """A gun or a chariot, and its crew: several figures on one base."""
    shape = Shape()
    shape.limb((-5, 0, 3), (chance.uniform(6, 13), 0, chance.uniform(3, 10)), chance.uniform(0.5, 1.4), METAL)
    shape.add(SQUARE, (1, 0, 3.5), (chance.uniform(0.3, 4), 3.5, 2.5), ARMOUR)
    for side in (-1, 1):
        shape.limb((0, side * 3.5, 3), (0, side * 4.3, 3), 3, chance.pick(LEATHER, DARK), taper=1)
        crew = beast if chance.odds(0.15) else soldier
        shape.merge(crew(chance, outfit), point(-4, side * 6.5) + chance.jitter(3, 1, 0), chance.uniform(0.3, 0.45))
    return shape


def treeman(chance: Chance, outfit: Outfit) -> Shape:
    """A gnarled trunk with branches, antlers or tentacles."""
    shape = Shape()
    shape.merge(soldier(chance, replace(outfit, face=SKIN, hat=None)), scale=0.8)
    for _ in range(chance.randint(3, 9)):
        at, way = point(0, 0, chance.uniform(2, 18)), chance.jitter(4, 4, 2) + point(0, 0, 2)
        for thick in (1.3, 1, 0.7, 0.4):
            way = way + chance.jitter(2, 2, 2)
            shape.limb(at, at := at + way * 0.8, thick, chance.pick(ARMOUR, ARMOUR, CLOTH))
    shape.add_details(chance, 50, 0.3, 1.5, PAINTS)
    return shape


def prone(chance: Chance, outfit: Outfit) -> Shape:
    """A soldier lying down or kneeling. Sized as a soldier is."""
    shape, tip = Shape(), pitch(chance.pick(0.5, 1.4)) @ yaw(chance.within(0.3))
    shape.parts = [
        part._replace(centre=tip @ (part.centre - (0, 0, 12)) * 0.85 + (0, 0, 4), axes=tip @ part.axes * 0.85)
        for part in soldier(chance, replace(outfit, weapon="gun", legs=11)).parts
    ]
    return shape
