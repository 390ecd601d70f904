"""Shapes built from spheres and frustums, and their paint. Lengths are millimetres, angles radians, and z is up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.arrays import Floats, Pixels
from .chance import Chance

Rows: TypeAlias = NDArray[Any]
"""A structured array, laid out as one of the kernel's structs."""

SPHERE, ROUND, SQUARE = KINDS = range(3)
UPRIGHT = np.eye(3)
BUNDLE = 8
AFFINE = np.dtype([("rows", "f4", (3, 3)), ("shift", "f4", 3)])
PART = np.dtype([("from_shape", AFFINE), ("taper", "f4", 2), ("shade", "f4"), ("kind", "i4"), ("material", "i4")])
PART_BUNDLE = np.dtype(
    [("low", "f4", (3, BUNDLE)), ("high", "f4", (3, BUNDLE)), ("parts", PART, BUNDLE), ("count", "i4")]
)
SHAPES_OF_A_KIND = 1000
"""Few enough for a long training run to build each only once."""


class Material(IntEnum):
    """The first seven are a finish's own colours. kernel/surfaces.cu says how the others use a finish."""

    ARMOUR, CLOTH, TRIM, SKIN, METAL, DARK, LEATHER = range(7)
    BASE, DIE, MASONRY, FOLIAGE, PRINT, RULER, GROUND, PICTURE, CLEAR = range(7, 16)


PAINTS = tuple(Material)[:7]


def yaw(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def pitch(angle: float) -> Floats:
    """Tips +z toward +x."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def point(x: float, y: float, z: float = 0.0) -> Floats:
    return np.array([x, y, z], float)


def polar(angle: float, radius: float, z: float = 0.0) -> Floats:
    return point(radius * math.cos(angle), radius * math.sin(angle), z)


class Part(NamedTuple):
    kind: int
    centre: Floats
    axes: Floats
    """Its columns are the half-axes."""
    taper: tuple[float, float]
    material: Material


class Shape:
    """Add all its parts before asking for its `box` or `bundles`."""

    def __init__(self) -> None:
        self.parts: list[Part] = []

    def add(
        self,
        kind: int,
        centre: ArrayLike,
        half: ArrayLike,
        material: Material,
        turn: Floats = UPRIGHT,
        taper: float | tuple[float, float] = 1.0,
    ) -> "Shape":
        """`half` is one half-size, or three. A frustum's top is `taper` times its foot, at most 1."""
        tapers = taper if isinstance(taper, tuple) else (taper, taper)
        self.parts.append(Part(kind, np.asarray(centre, float), turn * np.asarray(half), tapers, material))
        return self

    def limb(
        self,
        start: ArrayLike,
        end: ArrayLike,
        radius: float,
        material: Material,
        kind: int = ROUND,
        taper: float = 0.85,
        wide: float = 1.0,
    ) -> None:
        """A part that runs from one point to another, `wide` times as broad as it is thick."""
        middle, (x, y, z) = np.add(start, end) / 2, np.subtract(end, start).tolist()
        turn = yaw(math.atan2(y, x)) @ pitch(math.atan2(math.hypot(x, y), z))
        self.add(kind, middle, (radius, radius * wide, math.hypot(x, y, z) / 2 + 0.2), material, turn, taper)

    def merge(self, other: "Shape", offset: ArrayLike = 0, scale: float = 1.0) -> None:
        self.parts += [p._replace(centre=np.add(p.centre * scale, offset), axes=p.axes * scale) for p in other.parts]

    def add_details(
        self, chance: Chance, count: int, smallest: float, largest: float, materials: Sequence[Material] = PAINTS
    ) -> None:
        """Pouches, rivets and rubble, stuck on at random."""
        for part in chance.choices(self.parts, k=count):
            where = part.centre + part.axes @ chance.jitter(1.6, 1.6, 1.6).clip(-0.9, 0.9)
            turn = yaw(chance.angle()) @ pitch(chance.uniform(0, math.pi))
            half, taper = chance.size(smallest, largest), chance.uniform(0.2, 1)
            self.add(chance.choice(KINDS), where, half, chance.choice(materials), turn, taper)

    def add_spikes(self, chance: Chance, count: int) -> None:
        for part in chance.choices(self.parts, k=count):
            tip = part.centre + chance.jitter(9, 9, 9) + (0, 0, 4)
            self.limb(part.centre, tip, chance.uniform(0.6, 1.6), chance.choice(PAINTS), taper=0.15)

    @cached_property
    def part_boxes(self) -> Floats:
        """(parts, 2, 3): each part's lowest and highest corner."""
        centres, axes = np.array([p.centre for p in self.parts]), np.array([p.axes for p in self.parts])
        reaches = [np.linalg.norm(axes, axis=2), np.hypot(axes[..., 0], axes[..., 1]) + abs(axes[..., 2])]
        reach = np.choose([[p.kind] for p in self.parts], [*reaches, abs(axes).sum(2)])
        return np.stack([centres - reach, centres + reach], axis=1)

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the lowest and the highest corner."""
        return np.array([self.part_boxes[:, 0].min(0), self.part_boxes[:, 1].max(0)])

    @cached_property
    def bundles(self) -> Rows:
        """The parts as the kernel reads them."""
        kinds, centres, axes, tapers, materials = map(np.array, zip(*self.parts, strict=True))
        parts = np.zeros(len(kinds), PART)
        parts["from_shape"] = inverted(axes, centres)
        parts["kind"], parts["taper"], parts["material"] = kinds, tapers, materials
        parts["shade"] = 0.75 + 0.45 * ((np.arange(len(parts)) * 0.618 + 0.55) % 1)  # no two parts quite alike
        starts = np.arange(0, len(parts), BUNDLE)
        members = np.minimum(starts[:, None] + np.arange(BUNDLE), len(parts) - 1)
        bundles = np.zeros(len(starts), PART_BUNDLE)
        bundles["parts"], bundles["count"] = parts[members], np.minimum(len(parts) - starts, BUNDLE)
        bundles["low"], bundles["high"] = self.part_boxes[members].transpose(2, 0, 3, 1)
        return bundles


def inverted(axes: Floats, origins: Floats) -> Rows:
    """The maps into frames that have these axes (n, 3, 3) and origins (n, 3)."""
    maps = np.zeros(len(axes), AFFINE)
    maps["rows"] = inverse = np.linalg.inv(axes)
    maps["shift"] = -(inverse @ origins[..., None])[..., 0]
    return maps


def slab(kind: int, material: Material, half: tuple[float, float], height: float, taper: float = 1.0) -> Shape:
    """One frustum, standing on z = 0."""
    return Shape().add(kind, (0, 0, height / 2), (*half, height / 2), material, taper=taper)


Sculptor: TypeAlias = Callable[[Chance], Shape]


def sculpt(sculptor: Sculptor, chance: Chance) -> Shape:
    """One of the sculptor's shapes, built when it is first picked."""
    return _sculpted(sculptor, chance.randrange(SHAPES_OF_A_KIND))


@lru_cache(maxsize=4096)
def _sculpted(sculptor: Sculptor, seed: int) -> Shape:
    return sculptor(Chance(seed))


@dataclass(frozen=True, eq=False)
class Finish:
    colours: Sequence[Floats] = ()
    """Up to seven."""
    pattern: tuple[float, float, float] = (1, 1, 1)
    """Settings for bases and for masonry. This value is masonry with no joints."""
    gloss: float = 0.05
    grain: float = 0.5
    """Details to the millimetre."""
    wash: float = 0.3
    """How strong the details are."""
    picture: Pixels | None = None

    @cached_property
    def row(self) -> Floats:
        colours = np.zeros((len(PAINTS), 3))
        colours[: len(self.colours)] = np.reshape(self.colours, (-1, 3))
        return np.concatenate([colours.ravel(), self.pattern, (self.gloss, self.grain, self.wash)])


@dataclass(frozen=True, eq=False)
class Thing:
    """A painted shape, placed in the frame of the prop that it is part of."""

    shape: Shape
    finish: Finish
    offset: Floats = field(default_factory=lambda: point(0, 0))
    turn: Floats = field(default_factory=lambda: UPRIGHT)
    scale: float = 1.0
    relief: float = 1.0
    """Below 1, it is pressed that flat but still shaded as a solid: a printed picture of itself."""

    @cached_property
    def axes(self) -> Floats:
        return np.diag([1, 1, self.relief]) @ self.turn * self.scale

    @property
    def top(self) -> float:
        return float(self.offset[2] + (self.shape.box * self.axes[2]).max(0).sum())
