"""What the inspector learns from: proposals on rendered photos, right and wrong, with what is wrong with each."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ...calibration.orthophoto import Pyramid
from ...core.arrays import Floats, Mask, Pixels
from ...core.bases import Rect
from ...core.lengths import MM_PER_IN
from ...datasets.photography import Shot
from ..detections import CLEAR, PROBABLE, Detections
from ..proposals import FAULTS, Proposals, ray_slopes
from ..unrolling import SIDEWAYS, hints, unrolled

NEAR, FAR = 0.45, 0.75
"""In half sides. A proposal this near a base is of it, one this far is not, and those between teach nothing."""
LIKE_SIZE, UNLIKE_SIZE = 0.35, 0.6
"""The same, as logarithms of the ratio of sizes."""
LEAST_JITTER, MOST_JITTER = 0.025, 0.16
CLEAR_ODDS, BESIDE_ODDS, OTHER_KIND_ODDS = 0.15, 0.25, 0.07


class Lessons(NamedTuple):
    pictures: Pixels
    hints: Floats
    slopes: Floats
    is_model: Mask
    is_right_kind: Mask
    faults: Floats

    def mirrored(self) -> "Lessons":
        """With the rays in the other order. The faults stay in the true frame, since the slopes go with the rays."""
        turned_hints = self.hints[..., ::-1].copy()
        turned_hints[:, SIDEWAYS] *= -1
        pictures = np.roll(self.pictures[:, ::-1], -2, axis=1)  # the rows begin a step and a half past the axis
        return self._replace(pictures=pictures, hints=turned_hints, slopes=self.slopes[:, ::-1])


@dataclass(frozen=True, eq=False)
class Sample:
    """A photo, its bases as they appear on the table's plane, and the detector's proposals."""

    shot: Shot
    photo: Pyramid
    truths: Proposals
    is_plain: Mask
    """Of the truths: neither hidden, nor a vehicle with no base."""
    found: Proposals
    scores: Floats

    @classmethod
    def of(cls, shot: Shot, outlines: Detections) -> Self:
        camera, models = shot.camera, shot.table.models
        is_plain = np.array([not (model.traits["hidden"] or "baseless" in model.traits) for model in models], bool)
        is_rect = outlines.kinds > 0
        found = Proposals.around(camera.to_table(outlines.centres), camera.to_table(outlines.rims), is_rect)
        return cls(shot, Pyramid(shot.pixels), true_bases(shot), is_plain, found, outlines.scores)

    def lessons(self, luck: np.random.Generator) -> Lessons:
        """Fresh ones at each call."""
        plain, camera = self.truths[self.is_plain], self.shot.camera
        beside = plain[luck.random(len(plain)) < BESIDE_ODDS]
        steps = np.eye(2)[luck.integers(2, size=len(beside))] * luck.choice([-2, -2, -1, 1, 2, 2], (len(beside), 1))
        beside = beside.corrected(np.pad(steps, ((0, 0), (0, FAULTS - 2))))
        found = self.found[(self.scores < (PROBABLE + CLEAR) / 2) | (luck.random(len(self.found)) < CLEAR_ODDS)]
        proposals = Proposals.joined(_jittered(Proposals.joined(plain, beside), luck, 1), _jittered(found, luck, 0.5))
        proposals = proposals[camera.sees(proposals.centres_in, 4)]

        to_unit = np.linalg.inv(self.truths.frames)
        apart = np.linalg.norm(
            (proposals.centres_in[:, None, None] - self.truths.centres_in[:, None]) @ to_unit, axis=3
        )
        nearest = apart[..., 0].argmin(axis=1)
        truths, apart = self.truths[nearest], apart.min(axis=(1, 2))
        unlike = abs(np.log(truths.halves_in / proposals.halves_in).mean(axis=1))
        is_model = (apart < NEAR) & (unlike < LIKE_SIZE) & self.is_plain[nearest]
        clear_cut = is_model | (apart > FAR) | (unlike > UNLIKE_SIZE)
        proposals, truths = proposals[clear_cut], truths[clear_cut]
        lessons = Lessons(
            unrolled(self.photo, camera, proposals),
            hints(camera, proposals),
            ray_slopes(proposals),
            is_model[clear_cut],
            proposals.is_rect == truths.is_rect,
            proposals.faults_against(truths),
        )
        return lessons.mirrored() if luck.random() < 0.5 else lessons


def true_bases(shot: Shot) -> Proposals:
    """As they appear on the table's plane."""
    camera, models = shot.camera, shot.table.models
    rows = [(m.x_in, m.y_in, m.z_in, m.base.depth_mm, m.base.width_mm, m.facing_deg or 0) for m in models]
    places, sides_mm, angles = np.split(np.reshape(rows, (-1, 6)), (3, 5), axis=1)
    return Proposals(
        camera.to_table(camera.to_photo(places)),
        sides_mm / MM_PER_IN / 2 / (1 - places[:, 2:] / camera.eye_in[2]),
        np.radians(angles[:, 0]),
        np.array([isinstance(model.base, Rect) for model in models], bool),
    )


def _jittered(proposals: Proposals, luck: np.random.Generator, strength: float) -> Proposals:
    count = len(proposals)
    sigmas = strength * np.exp(luck.uniform(np.log(LEAST_JITTER), np.log(MOST_JITTER), (count, 1)))
    faults = sigmas * luck.standard_normal((count, FAULTS)) * (1, 1, 0.4, 0.4, 0.4)
    faults[:, 2:4] += 0.5 * sigmas * luck.standard_normal((count, 1))
    faults[:, 4] *= 1 + proposals.is_rect
    moved = proposals.corrected(faults)
    quarters, other_kind = luck.integers(4, size=count), luck.random(count) < OTHER_KIND_ODDS * strength
    return replace(
        moved,
        halves_in=np.where(quarters[:, None] % 2, moved.halves_in[:, ::-1], moved.halves_in),
        angles=moved.angles + quarters * np.pi / 2,
        is_rect=moved.is_rect ^ other_kind,
    )
