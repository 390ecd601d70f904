"""A smooth map over a picture, worked out at a few nodes and interpolated between them."""

from typing import NamedTuple

import cv2
import numpy as np

from ..core.arrays import Floats, Pixels


class Mesh(NamedTuple):
    size_px: tuple[int, int]
    step_px: int

    @property
    def nodes_px(self) -> Floats:
        """(rows, columns, 2). They go past the picture's edges, so that its outer pixels lie between nodes too."""
        step = self.step_px
        across, down = ((np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in self.size_px)
        return np.stack(np.meshgrid(across, down), axis=-1)

    def spread(self, at_nodes: Pixels, how: int = cv2.INTER_LINEAR) -> Pixels:
        """From a value at each node to one at each pixel."""
        (width, height), step = self.size_px, self.step_px
        enlarged = cv2.resize(at_nodes, None, fx=step, fy=step, interpolation=how)
        return enlarged[step : step + height, step : step + width]
