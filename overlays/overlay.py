"""A finished drawing, and the files it can become."""

import os
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, TypeAlias

from ..core.arrays import Pixels
from ..core.files import write_bytes
from ..core.refusal import Refusal
from .marks import Mark
from .raster import compressed, paint
from .svg import to_svg

Format: TypeAlias = Literal["svg", "jpeg", "png", "webp"]

_FORMATS: dict[str, Format] = {".svg": "svg", ".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png", ".webp": "webp"}


@dataclass(frozen=True, eq=False)
class Overlay:
    size_px: tuple[int, int]
    marks: tuple[Mark, ...] = field(repr=False)
    photo: Pixels | None = field(default=None, repr=False)

    def encode(self, format: Format) -> bytes:
        """The whole file. An SVG holds its photo inside it."""
        if format == "svg":
            return to_svg(self.size_px, self.marks, self.photo).encode()
        return compressed(paint(self.size_px, self.marks, self.photo), format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """In the format that the name's ending says."""
        write_bytes(path, self.encode(format_of(path)))


def format_of(path: str | os.PathLike[str]) -> Format:
    if format := _FORMATS.get(PurePath(path).suffix.lower()):
        return format
    raise Refusal(f"Cannot tell what kind of picture {path} should be. End its name in .jpg, .png, .webp or .svg.")
