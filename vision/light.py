"""Makes up for bad light."""

import cv2
import numpy as np

from ..core.arrays import Pixels

MOST_GAIN = 2.5


def with_full_contrast(picture: Pixels) -> Pixels:
    """Dark bases on a dark mat, or pale on pale, with their tones spread out."""
    darkest, lightest = np.quantile(picture[::3, ::3], (0.005, 0.995)).tolist()
    gain = min(max(200 / max(lightest - darkest, 1), 1), MOST_GAIN)
    middle = (darkest + lightest) / 2
    return (
        cv2.LUT(picture, np.clip((np.arange(256) - middle) * gain + min(middle * gain, 125), 0, 255).astype(np.uint8))
        if gain > 1
        else picture
    )
