"""Measure text, and find it a place where it covers no other."""

import unicodedata
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import ImageFont

from .marks import Text

MOST_LETTERS = 48
PLATE_PADDING, PLATE_HEIGHT, BARE_HEIGHT = 0.9, 1.55, 0.85
"""In the size of the text."""

_FONT = Path(__file__).parent / "font" / "DejaVuSansCondensed-Bold.ttf"
_EAST_ASIAN_FONTS = ("msyhbd.ttc", "Hiragino Sans GB.ttc", "NotoSansCJK-Bold.ttc", "wqy-zenhei.ttc")

# Steps away from a label's own spot, nearest first, in half its width and in its height.
_STEPS = np.array(sorted(np.ndindex(5, 7), key=lambda step: (abs(step[0] - 2) * 1.5 + abs(step[1] - 3), step))) - (2, 3)


def font_for(text: str, size_px: float) -> ImageFont.FreeTypeFont:
    """The bundled font has Latin, Greek and Cyrillic. Chinese and Japanese need one of the system's."""
    return _font(any(unicodedata.east_asian_width(letter) == "W" for letter in text), max(1, round(size_px)))


@lru_cache(maxsize=64)
def _font(east_asian: bool, size_px: int) -> ImageFont.FreeTypeFont:
    for name in _EAST_ASIAN_FONTS if east_asian else ():
        try:
            return ImageFont.truetype(name, size_px)
        except OSError:
            continue
    return ImageFont.truetype(_FONT, size_px, layout_engine=ImageFont.Layout.BASIC)


def one_line(text: str) -> str:
    """A user's text made fit for a label. What XML forbids is also what cannot be printed, and becomes a space."""
    letters = (letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", text))
    text = " ".join("".join(letters).split())
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "\u2026"


def width_px(text: str, size_px: float) -> float:
    reference_px = 64
    return font_for(text, reference_px).getlength(text) * size_px / reference_px


class Lettering:
    """The labels of one picture. Those placed first get the best places."""

    def __init__(self, size_px: tuple[int, int]) -> None:
        self.texts: list[Text] = []
        self._size_px = np.array(size_px)
        self._taken = np.empty((0, 4))

    def place(self, text: str, at_px: ArrayLike, size_px: float, colour: str, *, plate: bool, may_move: bool) -> bool:
        """False when the label is left out, because its spot is out of view or there is no room near it."""
        text, spot = one_line(text), np.asarray(at_px, float)
        if not text or not np.isfinite(spot).all():
            return False
        width = width_px(text, size_px) + plate * PLATE_PADDING * size_px
        half = np.array([width, size_px * (PLATE_HEIGHT if plate else BARE_HEIGHT)]) / 2
        if (spot < -4 * size_px).any() or (spot > self._size_px + 4 * size_px).any():
            return False
        centres = spot[None]
        if may_move:
            centres = np.clip(spot + _STEPS * half * (1.1, 2.1), half, self._size_px - half)
        boxes = np.hstack([centres - half, centres + half])[:, None]
        overlaps = ((boxes[..., :2] < self._taken[:, 2:]) & (boxes[..., 2:] > self._taken[:, :2])).all(-1).any(-1)
        if overlaps.all():
            return False
        best = overlaps.argmin()
        self._taken = np.vstack([self._taken, boxes[best]])
        plate_px = (2 * half[0], 2 * half[1]) if plate else None
        self.texts.append(Text(text, (centres[best, 0], centres[best, 1]), size_px, colour, plate_px))
        return True
