"""Random miniatures. They face +x and stand on z = 0, sized for a 25 mm base unless they say otherwise."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Floats
from .chance import Chance
from .solids import KINDS, PAINTS, ROUND, SPHERE, SQUARE, Material, Shape, pitch, point, polar, yaw

ARMOUR, CLOTH, TRIM, SKIN, METAL, DARK, LEATHER = PAINTS
HULL_MM = (100, 60)
"""A vehicle's length and width."""


class Gear(NamedTuple):
    """A hat or a shield."""

    kind: int
    half: tuple[float, float, float]
    taper: float


@dataclass(frozen=True)
class Outfit:
    """What the figures of a unit have in common."""

    bulk: float
    legs: float
    hunch: float
    head: float
    pads: float
    weapon: str
    hat: Gear | None
    shield: Gear | None
    pack: Material | None
    robe: bool
    cloak: bool
    details: int
    boots: Material
    trousers: Material
    sleeves: Material
    face: Material
    hat_paint: Material
    pad_paint: Material


def random_outfit(chance: Chance) -> Outfit:
    head, weapon = chance.uniform(2, 2.9), chance.pick("gun", "gun", "gun", "blade", "blade", "pole")
    helmet = Gear(SPHERE, (head + 0.4, head + 0.4, head * 0.8), 1)
    brim = Gear(ROUND, (chance.uniform(3, 4.5), chance.uniform(3, 4.5), 0.8), 0.6)
    tall_hat = Gear(ROUND, (head, head, chance.uniform(2, 5)), chance.uniform(0.1, 1))
    crest = Gear(SPHERE, (3.5, 0.7, 3.5), 1)
    shield = Gear(chance.pick(ROUND, SQUARE), (chance.uniform(4.5, 8), chance.uniform(3.5, 6), 0.6), 0.9)
    return Outfit(
        bulk=chance.uniform(0.75, 1.75),
        legs=chance.uniform(8, 17),
        hunch=chance.uniform(0, chance.pick(1.5, 4)),
        head=head,
        pads=chance.uniform(1.6, 3),
        weapon=weapon,
        hat=chance.pick(None, helmet, brim, tall_hat, crest),
        shield=shield if weapon != "gun" and chance.odds(0.5) else None,
        pack=chance.pick(ARMOUR, DARK, LEATHER) if chance.odds(0.45) else None,
        robe=chance.odds(0.22),
        cloak=chance.odds(0.22),
        details=chance.randint(4, 34),
        boots=chance.pick(ARMOUR, DARK, LEATHER),
        trousers=chance.pick(ARMOUR, ARMOUR, CLOTH),
        sleeves=chance.pick(ARMOUR, ARMOUR, CLOTH, SKIN),
        face=chance.pick(SKIN, SKIN, ARMOUR, TRIM),
        hat_paint=chance.pick(ARMOUR, METAL, CLOTH, TRIM),
        pad_paint=chance.pick(ARMOUR, ARMOUR, TRIM, METAL),
    )


Figure: TypeAlias = Callable[[Chance, Outfit], Shape]


@lru_cache(maxsize=4096)
def posed(figure: Figure, family: int, pose: int) -> Shape:
    """The figures of a family share an outfit."""
    return figure(Chance(f"{family} {pose}"), random_outfit(Chance(family)))


def soldier(chance: Chance, outfit: Outfit) -> Shape:
    shape, bulk, twist = Shape(), outfit.bulk, yaw(chance.within(0.6))
    crouch = chance.uniform(0.5, 0.7) if chance.odds(0.08) else 1
    hip = point(chance.uniform(-1.5, 1), chance.within(1), outfit.legs * crouch)
    chest = hip + twist @ (outfit.hunch, 0, 6.5)
    head = chest + twist @ (outfit.hunch * 0.9, 0, 6.8 - outfit.hunch * 0.5)
    shape.add(SPHERE, hip, (2.8 * bulk, 3.5 * bulk, 2.6), chance.pick(LEATHER, ARMOUR), twist)
    shape.add(SPHERE, chest, (3.1 * bulk, 4.2 * bulk, 5.3), ARMOUR, twist)
    shape.add(SPHERE, head, outfit.head, outfit.face)
    if hat := outfit.hat:
        shape.add(hat.kind, head + point(-0.4, 0, hat.half[2] / 2 + 0.6), hat.half, outfit.hat_paint, twist, hat.taper)
    for side in (-1, 1):
        _add_leg(shape, chance, outfit, hip, side)
        _add_arm(shape, chance, outfit, chest, twist, side)
    if outfit.pack is not None:
        shape.add(SQUARE, chest + twist @ (-4.2 * bulk, 0, 2), (1.8, 3.3, 3.5), outfit.pack, twist, 0.85)
        for side in (-1, 1):
            shape.add(SPHERE, chest + twist @ (-4.6 * bulk, side * 4, 5), 1.5, METAL)
    if outfit.robe:
        shape.limb((hip[0] - 1, hip[1], chance.uniform(0, 6)), chest, chance.uniform(4.5, 7.5), CLOTH, taper=0.45)
    if outfit.cloak:
        hem = point(-8, 0, 5.5) + chance.jitter(3, 4, 3.5)
        shape.limb(hem, chest + point(-2, 0, 4), 1.5, CLOTH, taper=0.55, wide=chance.uniform(3, 5.5))
    shape.add_details(chance, outfit.details, 0.4, chance.pick(1.4, 2, 2.8))
    shape.add_spikes(chance, chance.pick(0, 0, 2, 6))
    return shape


def _add_leg(shape: Shape, chance: Chance, outfit: Outfit, hip: Floats, side: int) -> None:
    foot = point(chance.within(4.5), side * chance.uniform(2.5, 7.5), 1)
    knee = (foot + hip) / 2 + (chance.uniform(0.5, 3), side, 0)
    splay, boot = yaw(side * chance.uniform(0, 0.8)), (2.6, 1.4 * outfit.bulk, 1.3)
    shape.add(chance.pick(SPHERE, SQUARE), foot + point(1, 0), boot, outfit.boots, splay, 0.7)
    shape.limb(foot, knee, 1.8 * outfit.bulk, outfit.trousers)
    shape.limb(hip + point(0, side * 1.6), knee, 2.1 * outfit.bulk, outfit.trousers)
    shape.add(SPHERE, knee, 1.8 * outfit.bulk, outfit.trousers)


def _add_arm(shape: Shape, chance: Chance, outfit: Outfit, chest: Floats, twist: Floats, side: int) -> None:
    if outfit.weapon == "gun" and chance.odds(0.8):
        reach = point(5.5, side * 2) + chance.jitter(1.5, 2, 3)
    else:
        reach = point(4, side * 8, 1.5) + chance.jitter(4, 3, 6.5)
    shoulder, hand = chest + twist @ (0, side * 4.4 * outfit.bulk, 3), chest + twist @ reach
    elbow = (shoulder + hand) / 2 + twist @ (-1, side * 2, -2)
    shape.add(SPHERE, shoulder, outfit.pads * outfit.bulk, outfit.pad_paint)
    shape.limb(shoulder, elbow, 1.5 * outfit.bulk, outfit.sleeves)
    shape.limb(elbow, hand, 1.4 * outfit.bulk, outfit.sleeves)
    shape.add(SPHERE, hand, 1.3 * outfit.bulk, outfit.face)
    if side < 0:
        _add_weapon(shape, chance, hand, "banner" if chance.odds(0.04) else outfit.weapon)
    elif shield := outfit.shield:
        held = yaw(chance.uniform(0, 1.2)) @ pitch(chance.uniform(1, 1.6))
        shape.add(shield.kind, hand + point(1, 1), shield.half, chance.pick(TRIM, CLOTH), held, shield.taper)
    elif chance.odds(0.3):
        _add_weapon(shape, chance, hand, chance.pick("gun", "blade"))


def _add_weapon(shape: Shape, chance: Chance, hand: Floats, weapon: str) -> None:
    if weapon == "gun":
        aim = yaw(chance.within(1.1)) @ pitch(chance.uniform(-0.9, 0.4)) @ (1, 0, 0)
        length, radius, stock = chance.uniform(6, 15), chance.uniform(0.7, 2), chance.pick(DARK, METAL, TRIM, LEATHER)
        shape.limb(hand - aim * 4, hand + aim * length * 0.6, radius, stock, SQUARE, 0.9, 0.7)
        shape.limb(hand, hand + aim * length, radius / 2, METAL)
    elif weapon == "blade":
        tip = hand + yaw(chance.within(2)) @ pitch(chance.uniform(0, 1.8)) @ (0, 0, chance.uniform(9, 20))
        steel = chance.pick(METAL, METAL, TRIM)
        shape.limb(hand, tip, chance.uniform(0.7, 1.6), steel, SQUARE, chance.uniform(0.3, 1), 0.4)
        if chance.odds(0.4):
            axe_head = point(3, 1.25, 2.25) + chance.jitter(1, 0.75, 0.75)
            shape.add(chance.pick(SPHERE, SQUARE), tip, axe_head, METAL, yaw(chance.angle()))
    else:
        lean = chance.pick(chance.uniform(-0.1, 0.3), chance.uniform(0, 1.4))
        aim = yaw(chance.within(0.5)) @ pitch(lean) @ (0, 0, 1)
        tip = hand + aim * chance.uniform(16, 40)
        shape.limb(hand - aim * 12, tip, chance.uniform(0.45, 0.8), chance.pick(LEATHER, DARK, TRIM), taper=1)
        shape.limb(tip, tip + aim * 6, 1.3, METAL, SQUARE, 0.1, 0.4)
        if weapon == "banner":
            flag, cloth = (0.4, chance.uniform(6, 12), chance.uniform(6, 12)), chance.pick(CLOTH, TRIM, ARMOUR)
            shape.add(SQUARE, tip - (0, chance.within(7), 8), flag, cloth, yaw(chance.within(0.8)))


def beast(chance: Chance, outfit: Outfit) -> Shape:
    """A horse, a hound or an insect for a 25 x 50 base, perhaps with a rider."""
    back = chance.uniform(9, 20)
    shape = _animal(chance, back, leg_pairs=chance.pick(2, 2, 3), barded=chance.odds(0.35))
    if outfit.legs > 11:
        shape.merge(soldier(chance, outfit), (0, 0, back - outfit.legs + 5))
    shape.add_details(chance, 22, 0.6, 3)
    return shape


def knight(chance: Chance, outfit: Outfit) -> Shape:
    """A lancer on a tall horse, for a 25 x 50 base."""
    back = chance.uniform(17, 22)
    shape = _animal(chance, back, leg_pairs=2, barded=outfit.robe or outfit.cloak)
    rider = replace(outfit, weapon=chance.pick("pole", "pole", "blade"), legs=12, hunch=0, robe=False, pack=None)
    shape.merge(soldier(chance, rider), (0, 0, back - 6))
    return shape


def _animal(chance: Chance, back: float, leg_pairs: int, barded: bool) -> Shape:
    shape, coat = Shape(), chance.pick(LEATHER, DARK, SKIN, ARMOUR)
    shape.add(SPHERE, (0, 0, back), point(14.5, 5.5, 5.75) + chance.jitter(2.5, 1.5, 1.25), coat)
    for x in np.linspace(-10, 10, leg_pairs):
        for side in (-1, 1):
            out, up = (4.0, 0.5) if leg_pairs == 2 else (chance.uniform(8, 13), 1.1)
            knee = point(x + chance.within(4), side * out, back * up)
            shape.limb((x, side * 3, back), knee, 2.5, coat, taper=0.5)
            shape.limb(knee, (x * 1.3 + chance.within(4), knee[1], 0), 1.3, coat)
    head, tail = point(18.5, 0, back + 5) + chance.jitter(2.5, 2, 5), point(-23, 0, back - 1) + chance.jitter(5, 6, 7)
    shape.limb((9, 0, back), head, 4, coat, taper=0.6)
    shape.limb(head, head + point(6, 0, -4), 2.8, chance.pick(coat, TRIM), taper=0.5)
    shape.limb((-12, 0, back + 2), tail, 2.2, chance.pick(DARK, coat), taper=0.3)
    if barded:
        shape.add(ROUND, (0, 0, back - 2), (17, 8, 6), CLOTH, taper=0.7)
    return shape


def monster(chance: Chance, outfit: Outfit) -> Shape:
    """A brute, a beast or a heap of machinery."""
    shape = Shape()
    if chance.odds(0.35):
        where = point(0, 0, 2)
        for _ in range(chance.randint(4, 9)):
            kind, turn = chance.pick(SPHERE, *KINDS), yaw(chance.angle()) @ pitch(chance.random())
            shape.add(kind, where, chance.size(2, 6.5), chance.choice(PAINTS[:4]), turn, chance.uniform(0.5, 1))
            where = (where + chance.jitter(4, 4, 2) + (0, 0, 2.5)).clip(-6, 24)
    elif chance.odds(0.6):
        shape.merge(soldier(chance, replace(outfit, bulk=chance.uniform(1.1, 1.8))), scale=0.7)
    else:
        shape.merge(beast(chance, outfit), scale=0.7)
    shape.add_spikes(chance, chance.randint(0, 12))
    if chance.odds(0.3):
        _add_wings(shape, chance, chance.uniform(10, 26), chance.uniform(14, 34), chance.pick(2, 6))
    elif chance.odds(0.12):
        shape.add(SPHERE, (0, 0, chance.uniform(20, 32)), chance.uniform(5, 10), chance.pick(METAL, TRIM))
    shape.add_details(chance, 40, 0.4, 1.6)
    return shape


def dragon(chance: Chance, outfit: Outfit) -> Shape:
    """Spread wings, which hide much of the base from above."""
    shape = Shape()
    shape.merge(chance.pick(beast, soldier)(chance, outfit), scale=0.7)
    span, rise, fingers = chance.uniform(20, 36), chance.uniform(18, 32), chance.randint(4, 6)
    for side in (-1, 1):
        shoulder, wrist = point(0, side * 2, 15), point(4, side * span * 0.45, rise)
        shape.limb(shoulder, wrist, 1.4, ARMOUR)
        for sweep in np.linspace(0, 1.7, fingers):
            tip = wrist + point(-math.sin(sweep), side * math.cos(sweep), -0.2) * span * chance.uniform(0.5, 0.65)
            shape.limb(wrist, tip, 0.6, ARMOUR, taper=0.2)
            shape.limb((wrist + shoulder) / 2, tip, 0.3, CLOTH, SQUARE, taper=0.15, wide=span / 2)
    return shape


def _add_wings(shape: Shape, chance: Chance, span: float, rise: float, fingers: int) -> None:
    for side in (-1, 1):
        for x in np.linspace(4, -14, fingers):
            root, tip = (-2, side * 2, 16), (x, side * span * chance.uniform(0.8, 1), rise + x / 3)
            skin = chance.pick(CLOTH, CLOTH, TRIM)
            shape.limb(root, tip, chance.uniform(0.6, 2.5), skin, SPHERE, wide=chance.uniform(1.5, 5))


def vehicle(chance: Chance) -> Shape:
    """A tank, whose tracks fill `HULL_MM`."""
    shape, half_height, track = Shape(), chance.uniform(10, 20), chance.pick(DARK, ARMOUR)
    deck = 2 * half_height + 3
    shape.add(SQUARE, (0, 0, half_height + 3), (48, 22, half_height), ARMOUR, taper=chance.uniform(0.7, 1))
    for side in (-1, 1):
        shape.add(SQUARE, (0, side * 24, half_height * 0.7), (50, 6, half_height * 0.7), track, taper=0.9)
        for x in np.linspace(-36, 36, 5):
            shape.limb((x, side * 26, 7), (x, side * 31, 7), 6, chance.pick(DARK, METAL), taper=1)
    turret, half = point(chance.uniform(-20, 10), 0, deck + 4), point(14.5, 13, 5.5) + chance.jitter(5.5, 4, 2.5)
    shape.add(chance.pick(ROUND, SQUARE), turret, half, ARMOUR, yaw(chance.within(0.5)), chance.uniform(0.7, 1))
    muzzle = turret + polar(chance.within(0.7), chance.uniform(20, 60), 2)
    shape.limb(turret, muzzle, chance.uniform(1.5, 3.5), chance.pick(METAL, ARMOUR, DARK))
    for _ in range(25):
        hatch, half = point(0, 0, deck) + chance.jitter(38, 18, 0), point(4, 3.5, 1.75) + chance.jitter(3, 2.5, 1.25)
        shape.add(chance.pick(ROUND, SQUARE), hatch, half, chance.pick(ARMOUR, ARMOUR, METAL, TRIM, DARK))
    return shape


def forearm(chance: Chance) -> Shape:
    """A player's, life size, reaching along +x with the wrist above the origin."""
    shape, wrist = Shape(), point(0, 0, chance.uniform(70, 110))
    shape.limb(wrist + point(-350, 0, 150), wrist, 45, chance.pick(CLOTH, SKIN), taper=0.6)
    shape.add(SPHERE, wrist + point(40, 0, -10), (55, 42, 20), SKIN, pitch(0.3))
    for finger, y in enumerate((-45, -24, -6, 12, 30)):
        knuckle = wrist + point(chance.uniform(95, 115) if finger else 55, y * 1.2, -25)
        shape.limb(wrist + point(55, y * 0.8, -12), knuckle, 10, SKIN)
        shape.add(SPHERE, knuckle, 9, SKIN)
        shape.limb(knuckle, knuckle + point(chance.uniform(-5, 35), 0, -chance.uniform(15, 40)), 8.5, SKIN)
    return shape
