"""Measure text, and find it a place where it covers no other."""

import unicodedata
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import ImageFont

from ..core.arrays import Floats, Mask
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
    """The text of one picture. What is placed first gets the best place, and what is out of view is left out."""

    def __init__(self, size_px: tuple[int, int]) -> None:
        self._texts: list[Text] = []
        self._size_px = np.array(size_px)
        self._boxes_px = np.empty((0, 4))
        """For each text: left, top, right, bottom."""

    @property
    def texts(self) -> tuple[Text, ...]:
        return tuple(self._texts)

    def write(self, text: str, at_px: ArrayLike, size_px: float, colour: str) -> None:
        """Bare text, exactly there or not at all."""
        text, spot = one_line(text), np.asarray(at_px, float)
        if text and self._is_in_view(spot, size_px):
            box = _boxes(spot[None], np.array([width_px(text, size_px), size_px * BARE_HEIGHT]))
            if not self._overlaps(box).any():
                self._add(Text(text, (spot[0], spot[1]), size_px, colour), box)

    def label(self, text: str, at_px: ArrayLike, size_px: float, colour: str) -> None:
        """Text on a plate, at the nearest free place. Failing that it may cover bare text, but never another plate."""
        text, spot = one_line(text), np.asarray(at_px, float)
        if not text or not self._is_in_view(spot, size_px):
            return
        plate = np.array([width_px(text, size_px) + size_px * PLATE_PADDING, size_px * PLATE_HEIGHT])
        centres = np.clip(spot + _STEPS * plate * (0.55, 1.05), plate / 2, self._size_px - plate / 2)
        boxes = _boxes(centres, plate)
        overlaps = self._overlaps(boxes)
        is_plate = np.array([placed.plate_px is not None for placed in self._texts], bool)
        if (free := np.flatnonzero(~overlaps[:, is_plate].any(1))).size:
            best = free[overlaps[free].sum(1).argmin()]
            x, y = centres[best]
            self._add(Text(text, (x, y), size_px, colour, (plate[0], plate[1])), boxes[best])

    def _is_in_view(self, spot_px: Floats, size_px: float) -> bool:
        margin_px = 4 * size_px
        return bool(((spot_px > -margin_px) & (spot_px < self._size_px + margin_px)).all())

    def _overlaps(self, boxes_px: Floats) -> Mask:
        """(boxes, texts already placed)."""
        new, old = boxes_px[:, None], self._boxes_px
        return np.asarray(((new[..., :2] < old[:, 2:]) & (new[..., 2:] > old[:, :2])).all(-1))

    def _add(self, text: Text, box_px: Floats) -> None:
        self._texts.append(text)
        self._boxes_px = np.vstack([self._boxes_px, box_px])


def _boxes(centres_px: Floats, size_px: Floats) -> Floats:
    return np.hstack([centres_px - size_px / 2, centres_px + size_px / 2])
