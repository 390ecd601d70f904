"""From detections to bases of real sizes, each with its belief and its error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...calibration.camera import Camera
from ...calibration.reference import NamedBase
from ...calibration.scale.sizes import tap_chances
from ...core.arrays import Pixels
from ...core.bases import Base
from ...core.lengths import MM_PER_IN
from ...models.detections import CLEAR, POSSIBLE, Detections
from ...models.parameters import Parameters
from ..detection.segmentation import Segmentation
from .blocks import find_blocks, loosened_round
from .context import scene_features, shares_on_terrain
from .description import describe
from .footprints import Footprint, believe, centres_in, column
from .inspection import Inspect, inspected, refine
from .overlaps import part_overlaps, with_room_to_stand
from .reading import Read, reread
from .scoring import DOUBTFUL, DOUBTFUL_IN_SCENE, SURE, clarity_features, model_features
from .sizes import NEXT_SIZE, choose_sizes, expected_bases
from .verification import Verify, reconsider

PIXEL_SIGMA_PX, RIM_SIGMA_IN = 0.25, 0.008
"""However sure the fit, the photo's pixels limit it, and so does a rim of a shape that the inspector has not met."""
HULL_SIGMAS = (0.55, 0.7, 0.8, 0.9), (0.15, 0.075, 0.048, 0.038)
"""By its score, as a share of a hull's diagonal. It has no rim to measure, and an unclear one may be only part."""
GROWTHS = 0.55, 2.5
"""Limits on `place_growth`. It never lessens an angle's error, nor that from the rim and the lift."""
LIFT_SIGMA_IN, TRAY_SIGMA_IN = 0.01, 0.03
"""A base may be a little off the mat, and a block on a tray more so. From a slant, that looks like distance."""


@dataclass(frozen=True, eq=False)
class Fitter:
    pixels: Pixels
    camera: Camera
    inspect: Inspect
    parameters: Parameters
    scene: Segmentation | None = None
    verify: Verify | None = None
    read: Read | None = None
    is_on_terrain: bool = False
    """Whether the camera's origin is on a piece's top, where it counts for nothing that a figure looks like scenery."""

    def models(self, found: Detections, bases: Sequence[Base], named: Sequence[NamedBase] = ()) -> list[Footprint]:
        """Every step in turn."""
        in_blocks = self.with_blocks(self.candidates(found, bases, named))
        return self.finished(self.with_readings(in_blocks, expected_bases(bases, (each.base for each in named))))

    def candidates(self, found: Detections, bases: Sequence[Base], named: Sequence[NamedBase] = ()) -> list[Footprint]:
        """One for each detection, which is in inches: inspected, sized and scored."""
        if not (footprints := inspected(found, self.inspect, self.parameters)):
            return []
        self.describe(footprints)
        tapped = self._tapped(footprints, named)
        choose_sizes(footprints, bases, tapped)
        believe(footprints, model_features(footprints), self.parameters.is_model)
        if self.scene:
            based = [footprint for footprint in footprints if not footprint.is_hull]
            if not self.is_on_terrain:
                believe(based, scene_features(based, self.scene, self.camera), self.parameters.is_model_in_scene)
                if self.verify:
                    reconsider(based, self.verify)
            for each in based:  # a monster can pass for scenery, so a clear base is at least offered
                if each.score > CLEAR and each.context_score > POSSIBLE:
                    each.belief = max(each.belief, DOUBTFUL_IN_SCENE)
            for hull in (footprint for footprint in footprints if footprint.is_hull):
                hull.belief = hull.score
        for index in tapped:
            footprints[index].belief = 1.0
        return footprints

    def with_blocks(self, candidates: Sequence[Footprint]) -> list[Footprint]:
        """Moves each ranked block's models towards their cells, and adds a candidate to each empty cell."""
        footprints = list(candidates)
        for number, block in enumerate(find_blocks(candidates), 1):
            footprints += block.settle(number, self.describe, self.inspect, self.parameters.is_filled)
        return footprints

    def with_readings(self, candidates: Sequence[Footprint], bases: Sequence[Base]) -> list[Footprint]:
        """After `with_blocks`: the block reader has its say, and each block that it adds to is fitted again."""
        if not self.read:
            return list(candidates)
        added = reread(candidates, self.camera, self.read, partial(self.candidates, bases=bases), bases)
        footprints, last = [*candidates, *added], max((each.block or 0 for each in candidates), default=0)
        for number, block in enumerate(find_blocks(loosened_round(added, footprints) if added else ()), last + 1):
            block.straighten(number, self.inspect)
        return footprints

    def finished(self, candidates: Sequence[Footprint]) -> list[Footprint]:
        """Those that are at least doubtful and have room to stand, the most believable first, exactly placed."""
        least = DOUBTFUL_IN_SCENE if self.scene else DOUBTFUL
        footprints = with_room_to_stand([footprint for footprint in candidates if footprint.belief >= least])
        sure = [footprint for footprint in footprints if footprint.belief >= SURE]
        refine([footprint for footprint in sure if footprint.block is None and not footprint.is_hull], self.inspect)
        part_overlaps(sure)
        if self.scene and footprints:
            for each, share in zip(footprints, shares_on_terrain(footprints, self.scene, self.camera), strict=True):
                each.on_terrain = float(share)
        eye_in = self.camera.eye_in
        growths = np.exp(self.parameters.place_growth.sums(clarity_features(footprints))).clip(*GROWTHS)
        scales = self.camera.px_per_in(centres_in(footprints))
        for each, growth, (_, px_per_in) in zip(footprints, growths, scales, strict=True):
            lift_in = LIFT_SIGMA_IN if each.block is None else TRAY_SIGMA_IN
            along_in = lift_in * math.dist(each.centre_in, eye_in[:2]) / eye_in[2]
            rim_in = float(np.interp(each.score, *HULL_SIGMAS)) * each.length_in if each.is_hull else RIM_SIGMA_IN
            each.sigma_in = math.hypot(each.sigma_in, rim_in, PIXEL_SIGMA_PX / px_per_in, along_in)
            if not each.is_hull:
                each.sigma_in = max(each.sigma_in * float(growth), math.hypot(along_in, rim_in))
                each.angle_sigma_deg *= max(1, float(growth))
        return footprints

    def describe(self, footprints: Sequence[Footprint]) -> None:
        describe(footprints, self.pixels, self.camera, self.scene)

    def _tapped(self, footprints: Sequence[Footprint], named: Sequence[NamedBase]) -> dict[int, Base]:
        """The base that the player named for each footprint that a tap is on."""
        sizes_mm, tapped = np.sqrt(column(footprints, "as_round")[:, :2].prod(axis=1)), {}
        for point_px, base in named:
            missized = np.log(sizes_mm / math.sqrt(base.width_mm * base.depth_mm)) / NEXT_SIZE
            chances = tap_chances(self.camera, centres_in(footprints), sizes_mm / MM_PER_IN, point_px)
            if (chances := chances * column(footprints, "score") * np.exp(-(missized**2) / 2)).max() > 0.01:
                tapped[int(chances.argmax())] = base
        return tapped
