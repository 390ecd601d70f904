"""Runs the networks on one photo, once. Its detections are kept in pixels, so they serve any camera fitted to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product

import numpy as np

from ...calibration.camera import Camera
from ...calibration.evidence.bases import HULL, RECT, ROUND, BaseOutlines
from ...calibration.evidence.markers import without_cards
from ...calibration.orthophoto import Pyramid
from ...calibration.reference import NamedBase
from ...calibration.scale.sizes import tap_chances
from ...capture.photos import Photo
from ...core.advice import Advice
from ...core.arrays import Floats, Ints, Mask
from ...core.bases import Base, Rect
from ...core.categories import CATEGORIES, FIGURES
from ...core.lengths import MM_PER_IN
from ...core.progress import under_way
from ...core.refusal import Refusal
from ...core.table import Point
from ...models.block_reader import read_blocks
from ...models.detections import CERTAIN, CLEAR, LIKELY, POSSIBLE, PROBABLE, RAYS, Detections
from ...models.detector import Detector, open_detector
from ...models.inspector import inspect
from ...models.proposals import DRAWN_SIZE, Proposals, unit_rims
from ...models.scene import SceneNetwork, open_scene_network
from ...models.verifier import close_picture, verify
from ..fitting.fit import Fitter
from ..fitting.footprints import Footprint, centres_in
from ..fitting.inspection import Inspect, inspected
from ..top_view import on_ground
from .exposure import well_lit
from .segmentation import Segmentation, scene_tiles
from .tiling import Box, are_within, glance, look_again, survey
from .vehicles import find_vehicles, with_closer_looks, with_vehicles

MOST_BASES, MOST_MISSED = 120, 12
GLANCE_BIASES, INSPECTED_BIASES = (0.017, 0.06, 0.012), (0.005, 0.04, 0.008)
"""As `BaseOutlines.bias_sigmas`."""
SIZE_DOUBT, SHAPE_DOUBT = 2.2, 1.3
"""On real photos the inspector's errors are this many times the size error that it states."""
DOUBT_BY_ODDS = (3, 8), (0.02, 0)
"""What is added to that error when the inspector is not sure that it sees a model."""
ROUNDING, NEARLY_ROUND = 0.38, 0.08
"""The inspector expects bases to be round, and reports only this share of a slight elongation."""
DRAWN_OUT = 0.007
"""The detector draws a base too long along the line of sight, by this times the square of the lean's tangent."""
PROBE_SIZES_IN = 0.8 * 1.22 ** np.arange(7)
FIGURE_RISES = 0, 0.4, 0.8, 1.2
"""Heights up a figure, in its base's widths."""
ON_A_FIGURE = 0.35
EVERYWHERE = np.array([-1, -1, 1, 1]) * np.inf


class Finder:
    """The `BaseFinder` for `locate`, and the start of a scan. The networks are opened and run only when asked."""

    def __init__(self, photo: Photo, detector: Callable[[], Detector] = open_detector) -> None:
        self.photo, self._open_detector = photo, detector
        self._found: Detections | None = None
        self.named: Sequence[NamedBase] = ()
        self.scene: Segmentation | None = None
        """Once `segment` has run, on a computer that has the scene network."""
        self._network: SceneNetwork | None = None
        self.notes: tuple[Advice, ...] = ()
        self._is_joined = False

    @cached_property
    def detector(self) -> Detector:
        return self._open_detector()

    @cached_property
    def pyramid(self) -> Pyramid:
        """The photo as the networks see it."""
        return Pyramid(well_lit(without_cards(self.photo)))

    def inspector(self, camera: Camera, knows_scale: bool = True) -> Inspect:
        weights, device = self.detector.inspector, self.detector.device
        return partial(inspect, self.pyramid, camera, weights=weights, knows_scale=knows_scale, device=device)

    def glance(self) -> BaseOutlines:
        found = self._whole(glance(self.pyramid, self.detector))[:MOST_BASES]
        looseness = np.interp(found.scores, (POSSIBLE, PROBABLE, CLEAR, CERTAIN), (3.8, 2.6, 1.6, 1)) * (
            1 + 0.5 * found.kinds
        )
        ends_px = _ends(found.centres, _moment_frames(found, found.kinds))
        return BaseOutlines(ends_px, found.kinds, 0.03 * looseness, 0.025 * looseness, found.scores, GLANCE_BIASES)

    def search(self, camera: Camera, box_in: Floats, named: Sequence[NamedBase]) -> None:
        taps_in = camera.to_table(np.reshape([tap.point_px for tap in named], (-1, 2)))
        found = survey(self.pyramid, camera, self.detector, box_in[None], _area(box_in), taps_in)
        for tap in named:
            found += self._probed(camera, tap, found[found.scores > LIKELY])
        self._found, self.named = found.mapped(camera.to_photo), named

    def detections(self, camera: Camera, box_in: Floats, within_in: Sequence[Box] | None = None) -> Detections:
        """Those in a box of the table, in inches, best first. Parts `within_in` it are searched afresh."""
        if within_in is not None:
            parts = np.clip(np.reshape(within_in, (-1, 2, 2)), box_in[:2], box_in[2:]).reshape(-1, 4)
            return survey(self.pyramid, camera, self.detector, parts, _area(box_in))
        if self._found is None:
            self.search(camera, box_in, ())
        found = (self._found or Detections()).mapped(camera.to_table)
        return found[are_within(found.centres, box_in[None])]

    def near(self, camera: Camera, at_in: Point, reach_in: float, like: Base) -> Detections:
        """All that may be a base round a tapped point, in inches. The inspector also tries one `like` that."""
        box_in = np.tile(at_in, 2) + np.array([-1, -1, 1, 1]) * reach_in
        self.look_at(camera, box_in)
        x_px, y_px = point_px = camera.to_photo(np.array(at_in))
        if self.scene and self.scene.at(point_px, "categories")[FIGURES].sum() < ON_A_FIGURE:
            return Detections()
        found = survey(self.pyramid, camera, self.detector, box_in[None], _area(box_in), np.array([at_in]))
        if not self.scene:  # the inspector, if made to choose, sees a base on any patterned mat
            return found
        found += self._probed(camera, NamedBase((x_px, y_px), like), found[found.scores > LIKELY])
        return with_vehicles(found, find_vehicles(self.scene, camera))

    def segment(self, camera: Camera, box_in: Floats) -> None:
        """Runs the scene network on a box of the table, once. It adds vehicles, and finds missed bases."""
        self.look_at(camera, box_in)
        if not self.scene or self._is_joined:
            return
        found, places = self.detections(camera, box_in), self.scene.model_places(camera)
        missed = places[_are_unexplained(places, found, camera) & are_within(places, box_in[None])][:MOST_MISSED]
        if len(again := look_again(self.pyramid, camera, self.detector, missed)):
            found = (found + again).merged()
        found = with_vehicles(found, find_vehicles(self.scene, camera))
        self._found, self._is_joined = found.mapped(camera.to_photo), True

    def off_mat(self, camera: Camera, points_in: Floats) -> Floats:
        """The chance that each point lies off the mat. NaN where something stands, or the scene network is lacking."""
        self.look_at(camera, EVERYWHERE)
        if not self.scene:
            return np.full(points_in.shape[:-1], np.nan)
        chances = self.scene.at(camera.to_photo(points_in), "categories")
        on, off = (chances[..., CATEGORIES.index(name)] for name in ("mat", "off mat"))
        return np.where(on + off > 0.5, off / (on + off + 1e-9), np.nan)

    def look_at(self, camera: Camera, box_in: Floats) -> None:
        """Sets `scene`, for a box of the table, unless that has been done."""
        if self.scene or self.notes or not (tiles := scene_tiles(camera, box_in)):
            return
        if isinstance(network := open_scene_network(self.detector.scene_head, self.detector.device), Refusal):
            self.notes = (Advice.of("no_scene_network", cause=str(network)),)
            return
        self._network = network
        with under_way("scan", self.photo.name or "", None) as work:
            if self._found:
                work.found_px = (
                    self.photo.to_file_px(self._found[self._found.scores > PROBABLE].centres).round().tolist()
                )
            self.scene = with_closer_looks(Segmentation.of(tiles, self.pyramid, network), self.pyramid, network)

    def fitter(self, camera: Camera, knows_scale: bool = True) -> Fitter:
        inspector = self.inspector(camera, knows_scale)
        verifier = partial(self._verified, self._network, camera) if self._network else None
        reader = partial(read_blocks, self.pyramid, camera, self.detector.block_reader)
        return Fitter(self.pyramid.level(0), camera, inspector, self.detector.parameters, self.scene, verifier, reader)

    def _verified(self, network: SceneNetwork, camera: Camera, footprints: Sequence[Footprint]) -> Floats:
        pictures = (close_picture(self.pyramid, camera, each.centre_in, each.length_in) for each in footprints)
        return verify(network, self.detector.verifier, pictures)

    def measure(self, camera: Camera) -> BaseOutlines:
        """Sizes are the inspector's. Shapes are also the detector's, which does not lean towards the camera given."""
        found = self._whole(self._found or Detections())
        found = found[found.scores > LIKELY].without_overlaps()[:MOST_BASES].mapped(camera.to_table)
        found, footprints = self._inspected(found, camera)
        kinds, (widths, depths, axes_deg, stated) = _measures(footprints)
        # Elongations are complex numbers, at twice their angle.
        long, short = (_moment_frames(found, kinds) @ (1, 1j)).T
        lean = (found.centres - camera.eye_in[:2]) @ (1, 1j) / camera.eye_in[2]
        drawn = np.log(abs(long / short)) / 2 * np.exp(2j * np.angle(long)) - DRAWN_OUT * lean**2
        looked = np.log(depths / widths) / 2 * np.exp(2j * np.radians(axes_deg))
        looked = np.where(abs(looked) < NEARLY_ROUND, (drawn + looked / ROUNDING) / 2, looked)
        elongations = np.where(kinds == ROUND, looked, drawn)
        halves = (np.sqrt(widths * depths) / MM_PER_IN / 2)[:, None] * np.exp(np.outer(abs(elongations), (1, -1)))
        shapes = Proposals(centres_in(footprints), halves, np.angle(elongations) / 2, kinds != ROUND)
        ends_px = camera.to_photo(_ends(shapes.centres_in, shapes.frames))

        odds = np.array([footprint.model_odds for footprint in footprints])
        stated = np.hypot(stated, np.interp(odds, *DOUBT_BY_ODDS))
        size_sigmas = np.hypot(SIZE_DOUBT * stated, np.where(kinds == HULL, 0.06, 0.01))
        shape_sigmas = np.hypot(SHAPE_DOUBT * stated, np.where(kinds == ROUND, 0.01, 0.03))
        is_model = ((kinds == HULL) | (odds > -1) | (found.scores > CLEAR)) & np.isfinite(ends_px).all(axis=(1, 2, 3))
        return BaseOutlines(ends_px, kinds, size_sigmas, shape_sigmas, found.scores, INSPECTED_BIASES)[is_model]

    def _probed(self, camera: Camera, tap: NamedBase, clear: Detections) -> Detections:
        """The base under a tap on which the detector found nothing clear, if the inspector can see one."""
        if tap_chances(camera, clear.centres, clear.widths, tap.point_px).max(initial=0) > 0.1:
            return Detections()
        sizes_in, rises, asides = np.array(list(product(PROBE_SIZES_IN, (0, 0.3, 0.6), (-0.2, 0, 0.2)))).T
        centres = camera.to_table(tap.point_px, rises * sizes_in) + np.outer(asides * sizes_in, camera.axes[0, :2])
        proportion = math.sqrt(tap.base.width_mm / tap.base.depth_mm)
        rim = unit_rims(RAYS, 0)[0][0] * (proportion / 2, 0.5 / proportion)
        scores = np.outer(np.full(len(centres), LIKELY + 0.01), np.eye(3)[int(isinstance(tap.base, Rect))])
        tried = Detections(centres, centres[:, None] + sizes_in[:, None, None] * rim, scores, rises * 0 + 1, rises * 0)
        tried, footprints = self._inspected(tried.mapped(np.asarray), camera)
        odds = np.array([footprint.model_odds for footprint in footprints])
        return _corrected(tried, footprints)[np.argsort(-odds)[: min(1, int((odds > 1).sum()))]]

    def _inspected(self, found: Detections, camera: Camera) -> tuple[Detections, list[Footprint]]:
        """Twice, since the inspector corrects only part of a large error."""
        inspector, parameters = self.inspector(camera, knows_scale=False), self.detector.parameters
        found = _corrected(found, inspected(found, inspector, parameters))
        return found, inspected(found, inspector, parameters)

    def _whole(self, found: Detections) -> Detections:
        return found[np.flatnonzero(((found.rims > 0) & (found.rims < self.photo.size_px)).all(axis=(1, 2)))]


def _are_unexplained(places_in: Floats, found: Detections, camera: Camera) -> Mask:
    """Whether each is clear of the bases that have had a close look, and of the figures on the likely ones."""
    seen, likely = found[found.weights >= 0.5], found[found.scores > LIKELY]
    figures = [on_ground(camera, likely.centres, rise * likely.widths[:, None]) for rise in FIGURE_RISES]
    apart_in = np.linalg.norm(places_in[:, None] - np.vstack([seen.centres, *figures]), axis=2)
    return np.asarray((apart_in > 0.6 * np.r_[seen.lengths, np.tile(likely.lengths, len(figures))]).all(axis=1))


def _area(box: Floats) -> float:
    return float(np.prod(box[2:] - box[:2]))


def _measures(footprints: Sequence[Footprint]) -> tuple[Ints, Floats]:
    """Each one's likelier kind; and its width, depth, axis and size error as that kind, in rows."""
    kinds = np.array([HULL if each.is_hull else RECT if each.rect_odds > 0 else ROUND for each in footprints], int)
    measures = [each.as_round if kind == ROUND else each.as_rect for each, kind in zip(footprints, kinds, strict=True)]
    return kinds, np.reshape(measures, (-1, 5)).T[:4]


def _corrected(found: Detections, footprints: Sequence[Footprint]) -> Detections:
    """The detector's round outlines, at the places and sizes that the inspector gives them."""
    kinds, (widths, depths, *_) = _measures(footprints)
    growths = np.sqrt(widths * depths / abs(np.linalg.det(_moment_frames(found, kinds)))) / 2 / MM_PER_IN
    centres = np.where((kinds == ROUND)[:, None], centres_in(footprints), found.centres)
    spokes = (found.rims - found.centres[:, None]) * np.where(kinds == ROUND, growths, 1)[:, None, None]
    return replace(found, centres=centres, rims=centres[:, None] + spokes)


def _moment_frames(found: Detections, kinds: Ints) -> Floats:
    """(n, 2, 2): half sides, in rows and the longer first, of the ellipse or rectangle with each rim's moments."""
    ellipses = Proposals.around(found.centres, found.rims, np.zeros(len(found), bool)).frames
    as_rect = math.sqrt(3) / 2 * DRAWN_SIZE["round"] / DRAWN_SIZE["rect"]
    return np.asarray(ellipses * np.where(kinds == ROUND, 1, as_rect)[:, None, None])


def _ends(centres: Floats, frames: Floats) -> Floats:
    return np.asarray(centres[:, None, None] + frames[:, :, None] * np.array([[-1], [1]]))
