"""Runs the scene network over a photo, in tiles that each show the table at about one scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import cv2
import numpy as np

from ...calibration.camera import Camera
from ...calibration.orthophoto import Pyramid
from ...core.arrays import Floats, Pixels
from ...core.categories import CATEGORIES, FOOTPRINTS
from ...models.backbone import PATCH_PX
from ...models.scene import SceneMaps, SceneNetwork
from .crops import MOST_LEAN_DEG
from .tiling import are_within

PIXELS, PX_PER_IN, MOST_ZOOM = 750_000, (15.0, 34.0), 1.6
"""The table is seen in about so many pixels, within these scales. No part is enlarged by more than the last."""
TILE_PX, OVERLAP_PX, SPOTS, TALL_IN = 420, 14, 96, 3.0
OVERVIEW_PIXELS = 200_000
HALVED_PIXELS = 110_000
"""A last tile that is larger is halved if, with the overview, it would leave one of two cores idle."""
BASE, MODEL, MODEL_PEAK = FOOTPRINTS.index("base"), CATEGORIES.index("model"), 0.2


class Tile(NamedTuple):
    own_px: Floats
    """Left, top, right and bottom of the part of the photo for which it speaks. Pixels' corners are whole numbers."""
    shown_px: Floats
    """The same of all that it shows."""
    size_px: tuple[int, int]

    @classmethod
    def of(cls, own_px: Floats, zoom: float, photo_px: tuple[int, int], overlap_px: float = OVERLAP_PX) -> Self:
        shown_px = np.clip(own_px + np.array([-1, -1, 1, 1]) * overlap_px / zoom, 0, photo_px * 2)
        width, height = np.rint((shown_px[2:] - shown_px[:2]) * zoom / PATCH_PX).clip(2).astype(int) * PATCH_PX
        return cls(own_px.clip(0, photo_px * 2), shown_px, (int(width), int(height)))

    @property
    def zoom(self) -> float:
        return float(self.size_px[0] / (self.shown_px[2] - self.shown_px[0]))

    def halves(self, photo_px: tuple[int, int]) -> list[Self]:
        longer, (first, second) = int(np.argmax(self.size_px)), np.tile(self.own_px, (2, 1))
        first[longer + 2] = second[longer] = self.own_px[longer::2].mean()
        return [self.of(half, self.zoom, photo_px) for half in (first, second)]

    def picture(self, photo: Pyramid) -> Pixels:
        level = max(0, int(-math.log2(self.zoom)))
        left, top, right, bottom = np.rint(self.shown_px / 2**level).astype(int)
        return cv2.resize(photo.level(level)[top:bottom, left:right], self.size_px, interpolation=cv2.INTER_LINEAR)


@dataclass(frozen=True, eq=False)
class Segmentation:
    """It is kept in the photo's pixels, so it serves any camera. A later tile overrules an earlier one."""

    tiles: Sequence[Tile]
    maps: Sequence[SceneMaps]
    wide: "Segmentation | None" = None
    """As it was before any tiles were added."""
    overview: "Segmentation | None" = None
    """All of it in one coarse tile. That has no seams, and tells a large thing's parts by the whole."""

    @classmethod
    def of(cls, tiles: Sequence[Tile], photo: Pyramid, network: SceneNetwork) -> Self:
        owns_px = np.array([tile.own_px for tile in tiles])
        whole_px = np.r_[owns_px[:, :2].min(axis=0), owns_px[:, 2:].max(axis=0)]
        zoom = min(math.sqrt(OVERVIEW_PIXELS / np.prod(whole_px[2:] - whole_px[:2])), MOST_ZOOM)
        whole = [Tile.of(whole_px, zoom, photo.level(0).shape[1::-1])] if tiles[1:] else []
        maps = list(network.run(tile.picture(photo) for tile in (*whole, *tiles)))
        return cls(tiles, maps[len(whole) :], overview=cls(whole or tiles, maps[:1]))

    def at(self, points_px: Floats, name: str) -> Floats:
        """(..., channels) of that one of `SceneMaps`, at points (..., 2). 0 where no tile shows."""
        points = np.nan_to_num(points_px.reshape(-1, 2), nan=-1) + 0.5
        values = np.zeros((len(points), getattr(self.maps[0], name).shape[2]), np.float32)
        for tile, maps in zip(self.tiles, self.maps, strict=True):
            grid, inside = getattr(maps, name), are_within(points, tile.own_px[None])
            cells = np.array(grid.shape[1::-1])
            places = (points[inside] - tile.shown_px[:2]) / (tile.shown_px[2:] - tile.shown_px[:2]) * cells - 0.5
            (left, top), (across, down) = (low := places.clip(0, cells - 2).astype(int)).T, (places - low).T[..., None]
            rows = [grid[row, left] * (1 - across) + grid[row, left + 1] * across for row in (top, top + 1)]
            values[inside] = rows[0] * (1 - down) + rows[1] * down
        return values.reshape(*points_px.shape[:-1], values.shape[1]).astype(float)

    def agreed(self, points_px: Floats, name: str) -> Floats:
        """As `at`: the mean of the first tiles and the overview."""
        return ((self.wide or self).at(points_px, name) + (self.overview or self).at(points_px, name)) / 2

    def model_places(self, camera: Camera) -> Floats:
        """(n, 2): where a base and a figure are both likely, on the table, the likeliest first.

        Either alone would not do: a rock that passes for a figure gives more peaks than there is time to look at.
        """
        peaks = []
        for tile, maps in zip(self.tiles, self.maps, strict=True):
            chances = np.sqrt(maps.footprints[..., BASE] * maps.categories[..., MODEL])
            cells = np.argwhere((chances >= cv2.dilate(chances, np.ones((3, 3)))) & (chances > MODEL_PEAK))
            points_px = tile.shown_px[:2] + ((cells + 0.5) / chances.shape)[:, ::-1] * np.diff(
                tile.shown_px.reshape(2, 2), axis=0
            )
            peaks.append(
                np.column_stack([points_px - 0.5, chances[*cells.T]])[are_within(points_px, tile.own_px[None])]
            )
        every = np.vstack(peaks)
        return camera.to_table(every[np.argsort(-every[:, 2]), :2])

    def zoom_at(self, point_px: Floats) -> float:
        tiles = [tile for tile in self.tiles if are_within(point_px[None], tile.own_px[None])[0]]
        return (tiles or self.tiles)[-1].zoom

    def with_tiles(self, tiles: Sequence[Tile], photo: Pyramid, network: SceneNetwork) -> "Segmentation":
        maps = network.run(tile.picture(photo) for tile in tiles)
        return Segmentation([*self.tiles, *tiles], [*self.maps, *maps], self.wide or self, self.overview)


def scene_tiles(camera: Camera, box_in: Floats) -> list[Tile]:
    """They show a box of the table, and what stands there. The largest come first, to keep every core busy."""
    step_px = max(camera.size_px) / SPOTS
    spots_px = np.stack(np.meshgrid(*(np.arange(step_px / 2, side, step_px) for side in camera.size_px)), -1)
    spots_px, scales = spots_px.reshape(-1, 2), np.zeros(spots_px.size // 2)
    for z_in in (min(TALL_IN, camera.eye_in[2] / 4), 0):
        places_in = camera.to_table(spots_px, z_in)
        wanted = are_within(places_in, box_in[None]) & (camera.leans_deg(places_in) < MOST_LEAN_DEG)
        scales[wanted] = np.nan_to_num(camera.px_per_in(np.insert(places_in[wanted], 2, z_in, axis=1))[:, 0])
    spots_px, scales = spots_px[scales > 0], scales[scales > 0].clip(PX_PER_IN[0] / MOST_ZOOM)
    if not len(scales):
        return []
    zooms = np.minimum(np.clip(math.sqrt(PIXELS / ((step_px / scales) ** 2).sum()), *PX_PER_IN) / scales, MOST_ZOOM)

    def split(own_px: Floats) -> Iterator[Tile]:
        if not (inside := are_within(spots_px, own_px[None])).any():
            return
        low, high = spots_px[inside].min(axis=0) - step_px, spots_px[inside].max(axis=0) + step_px
        low, high, zoom = np.maximum(low, own_px[:2]), np.minimum(high, own_px[2:]), float(np.median(zooms[inside]))
        across, down = np.ceil((high - low) * zoom / TILE_PX).astype(int)
        if down > 1:  # the scale changes down the photo, so bands are cut first, one at a time
            cut = high[1] - (high[1] - low[1]) / down
            yield from (*split(np.r_[low, high[0], cut]), *split(np.r_[low[0], cut, high]))
        elif across > 1:
            for left, right in pairwise(np.linspace(low[0], high[0], across + 1)):
                yield from split(np.r_[left, low[1], right, high[1]])
        else:
            yield Tile.of(np.r_[low, high], zoom, camera.size_px)

    tiles = sorted(split(np.r_[0.0, 0, camera.size_px]), key=lambda tile: -math.prod(tile.size_px))
    if len(tiles) % 2 == 0 and math.prod(tiles[-1].size_px) > HALVED_PIXELS:
        tiles += tiles.pop().halves(camera.size_px)
    return tiles
