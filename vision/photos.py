"""Photos as people have them, read into upright RGB pixels."""

from dataclasses import dataclass

from ..core.arrays import Pixels


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Pixels
    """Upright."""
    focal_px: float | None = None
    """From EXIF, where the camera recorded it."""

    @property
    def size_px(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]
