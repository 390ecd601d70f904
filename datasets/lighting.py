"""The room's light: two lamps and the sky, and sometimes a flash."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from .chance import Chance

TUNGSTEN = np.array([1.3, 0.9, 0.55])


class Lamp(NamedTuple):
    slope: tuple[float, float]
    """Toward the lamp: how far along x and y, for each step up."""
    spread: float
    """The lamp's radius, on the same scale. It softens shadows."""
    colour: Floats


class Light(NamedTuple):
    """In the order of the struct in kernel/render.cu."""

    lamps: tuple[Lamp, Lamp]
    sky: Floats
    flash: float = 0.0
    mat_gloss: float = 0.0
    """Above about 0.1, lamps and flash leave glare on the mat."""
    unevenness: float = 0.0
    """How deep the broad shadows of players and furniture are, from 0 to 1."""
    brightness: float = 1.0
    """Below 1, the camera cannot make up for the room: the photo is that much darker, and noisier."""

    @property
    def on_open_mat(self) -> float:
        lamps = sum(lamp.colour.mean() / math.hypot(*lamp.slope, 1) for lamp in self.lamps)
        return float(lamps + self.sky.mean() + self.flash)


def good_light(chance: Chance) -> Light:
    """Even, and nearly white."""
    lamps = _lamp(chance, lowest=0.8), _lamp(chance, lowest=0.45)
    return Light(lamps, _white(chance) * chance.uniform(0.15, 0.7), mat_gloss=chance.uniform(0, 0.08))


def club_light(chance: Chance) -> Light:
    """Uneven, and often dim and warm, or glaring, or from a flash."""
    light = good_light(chance)._replace(unevenness=chance.uniform(0, 0.6))
    return chance.pick(lambda _, light: light, dim_and_warm, with_flash, with_glare)(chance, light)


def dim_and_warm(chance: Chance, light: Light) -> Light:
    tint = TUNGSTEN ** chance.uniform(0.5, 1.3)
    first, second = (lamp._replace(colour=lamp.colour * tint) for lamp in light.lamps)
    return light._replace(lamps=(first, second), sky=light.sky * tint, brightness=chance.uniform(0.2, 0.7))


def with_flash(chance: Chance, light: Light) -> Light:
    return light._replace(flash=light.on_open_mat * chance.uniform(1, 4), mat_gloss=chance.uniform(0.03, 0.3))


def with_glare(chance: Chance, light: Light) -> Light:
    return light._replace(mat_gloss=chance.uniform(0.3, 1.2))


def _lamp(chance: Chance, lowest: float) -> Lamp:
    bearing, elevation = chance.angle(), chance.uniform(lowest, math.pi / 2)
    run, spread = 1 / math.tan(elevation), chance.log_uniform(0.05, 0.7) / math.sin(elevation)
    return Lamp((run * math.cos(bearing), run * math.sin(bearing)), spread, _white(chance) * chance.uniform(0.05, 0.7))


def _white(chance: Chance) -> Floats:
    return chance.colour((0, 1), (0, 0.1), (1, 1))
