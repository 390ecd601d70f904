"""Seeded luck, and the colours that it picks."""

import colorsys
import math
import random
from typing import TypeVar

import numpy as np

from ..core.arrays import Floats

Option = TypeVar("Option")


class Chance(random.Random):
    """Every random choice in a scene comes from one of these, so a seed gives the same scene every time.

    Colours are (3,) arrays of linear light.
    """

    def odds(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: Option) -> Option:
        """Repeat an option to make it likelier."""
        return self.choice(options)

    def within(self, reach: float) -> float:
        return self.uniform(-reach, reach)

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def jitter(self, x: float, y: float, z: float) -> Floats:
        return np.array([self.within(x), self.within(y), self.within(z)])

    def size(self, low: float, high: float) -> tuple[float, float, float]:
        return self.uniform(low, high), self.uniform(low, high), self.uniform(low, high)

    def colour(self, hue: tuple[float, float], saturation: tuple[float, float], value: tuple[float, float]) -> Floats:
        shown = colorsys.hsv_to_rgb(self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value))
        return np.array([level**2.2 for level in shown])

    def grey(self, darkest: float = 0.1, lightest: float = 0.9) -> Floats:
        return self.colour((0, 1), (0, 0.15), (darkest, lightest))

    def paint(self) -> Floats:
        return self.colour((0, 1), (0.3, 0.9), (0.2, 0.85)) if self.odds(0.62) else self.grey()

    def earth(self) -> Floats:
        """Sand, grass, stone or snow, and now and then anything."""
        roll = self.random()
        if roll < 0.36:
            return self.colour((0.04, 0.13), (0.15, 0.65), (0.3, 0.9))
        if roll < 0.6:
            return self.colour((0.13, 0.3), (0.25, 0.7), (0.25, 0.7))
        return self.grey(0.2, 0.95) if roll < 0.94 else self.paint()

    def foliage(self) -> Floats:
        return self.colour((0.16, 0.38) if self.odds(0.8) else (-0.03, 0.15), (0.4, 0.85), (0.2, 0.65))
