"""Square views of random club tables, with what each pixel shows: what the scene network learns from."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ..calibration.camera import Camera
from ..core.arrays import Floats, Ints, Pixels
from ..core.bases import outline_in
from ..core.categories import CATEGORIES, FOOTPRINTS, TERRAIN_KINDS
from ..core.lengths import MM_PER_IN
from ..core.table import Mat
from .armies import random_troops
from .club import place_kit, place_ornate_kit, place_standing_crop
from .club_tables import furnish_club
from .crops import MAT_IN, MIDDLE, crop_camera, spot_in_view
from .lookalikes import place_lookalike
from .melees import coin_troops
from .mid_game import repaint, stand_in_cover
from .scene import SIDES, Piece, Prop, Scene
from .solids import ROUND, SPHERE, SQUARE, yaw
from .staging import owners_of, stage
from .tables import empty_table, new_army
from .terrain import place_platform
from .tracer import trace
from .units import stand_loose
from .vehicles import stand_column

PX_PER_IN, WIDE_PX_PER_IN, CORE = (15, 56), (8, 30), 0.5
CROP_ODDS, COIN_ODDS, COVER_ODDS, COLUMN_ODDS, REPAINTED_ODDS = 0.12, 0.2, 0.2, 0.2, 0.4
UNDERFOOT_MM = 22
"""A part of a piece that starts higher, such as a floor or a tree's crown, is not in its footprint."""
_OCTAGON = np.array([(math.cos(turn), math.sin(turn), z) for turn in np.arange(8) * math.pi / 4 for z in (-1, 1)])
_CORNERS = {ROUND: _OCTAGON, SPHERE: _OCTAGON * (1, 1, 0.7), SQUARE: np.rint(_OCTAGON)}


class Segmented(NamedTuple):
    pixels: Pixels
    """Free of blur and noise."""
    categories: Pixels
    """(side, side): an index of `CATEGORIES`."""
    footprints: Pixels
    """(side, side, len(FOOTPRINTS)): 1 or 0."""


def segmented_view(number: int, side_px: int, is_wide: bool = False) -> Segmented:
    """A wide view shows more of the table, and more terrain."""
    scene, camera = _laid_out(number, side_px, is_wide)
    pixels, owners = trace(stage(scene, camera, samples=4))
    return Segmented(pixels, _categories(scene, camera, owners), _footprints(scene, camera))


def _laid_out(number: int, side_px: int, is_wide: bool) -> tuple[Scene, Camera]:
    mat = Mat(width_in=MAT_IN, depth_in=MAT_IN)
    scene = empty_table(f"scene {is_wide:d} {number}", mat, realistic=True, visible_edge=False)
    chance = scene.chance
    span = side_px * MM_PER_IN / chance.log_uniform(*(WIDE_PX_PER_IN if is_wide else PX_PER_IN))
    camera = crop_camera(chance, side_px, span)
    if chance.odds(0.15):
        scene.ground = scene.ground.plain()._replace(first=(cloth := chance.foliage() * 2), second=cloth, blotch=cloth)
    if chance.odds(0.4):
        reaches = [chance.uniform(-0.1, 0.4) * span if chance.odds(odds) else 1e5 for odds in (0.3, 0.15, 0.3, 0.6)]
        left, near, right, far = MIDDLE[0] + np.multiply(reaches, (-1, -1, 1, 1))
        scene.ground = scene.ground._replace(edges=(left, near, right, far))
    square_feet = min((span / 300) ** 2 / math.cos(math.radians(camera.lean_deg)), 7)
    for _ in range(round((square_feet + 2) * chance.uniform(0.2, 1.3)) if is_wide else 0):
        if scene.ground.holds(at := spot_in_view(chance, camera), 40):
            chance.pick(place_kit, place_kit, place_ornate_kit, place_ornate_kit, place_platform)(scene, at)
    if chance.odds(CROP_ODDS) and scene.ground.holds(at := spot_in_view(chance, camera), 40):
        place_standing_crop(scene, at)
    if chance.odds(COVER_ODDS) and scene.ground.holds(at := spot_in_view(chance, camera), 40):
        stand_in_cover(scene, at)
    if chance.odds(COLUMN_ODDS) and scene.ground.holds(at := spot_in_view(chance, camera), 40):
        stand_column(scene, new_army(scene, SIDES[0]), at)
    for _ in range(chance.randint(0, 3)):
        if scene.ground.holds(at := spot_in_view(chance, camera), 40):
            place_lookalike(scene, at)
    furnish_club(scene, lambda: spot_in_view(chance, camera), square_feet, in_close_order=number % 5 == 4)
    for _ in range(chance.randint(0, 4)):  # a figure with no unit about it otherwise passes for a token
        if scene.ground.holds(at := spot_in_view(chance, camera), 30):
            troops = random_troops(chance, new_army(scene, SIDES[0]), square=chance.odds(0.4), realistic=False)
            stand_loose(scene, replace(troops, count=1), at, chance.angle())
    if chance.odds(COIN_ODDS) and scene.ground.holds(at := spot_in_view(chance, camera), 30):
        stand_loose(scene, coin_troops(chance, new_army(scene, SIDES[0])), at, chance.angle())
    if chance.odds(REPAINTED_ODDS):
        repaint(scene)
    return scene, camera


def _categories(scene: Scene, camera: Camera, owners: Ints) -> Pixels:
    by_owner = np.zeros(len(scene.props) + 1, np.uint8)
    by_owner[owners_of(scene)] = [CATEGORIES.index(prop.category) for prop in scene.props]
    rays = camera.rays(np.stack(np.meshgrid(*map(np.arange, camera.size_px)), -1).astype(float))
    places = (camera.eye_in + rays * camera.eye_in[2] / np.maximum(-rays[..., 2:], 0.01))[..., :2] * MM_PER_IN
    is_off = ((places < scene.ground.edges[:2]) | (places > scene.ground.edges[2:])).any(axis=2)
    return np.where(is_off & (by_owner[owners] == 0), CATEGORIES.index("off mat"), by_owner[owners]).astype(np.uint8)


def _footprints(scene: Scene, camera: Camera) -> Pixels:
    masks = {name: np.zeros(camera.size_px[::-1], np.uint8) for name in FOOTPRINTS}

    def fill(name: str, outlines_in: Floats) -> None:
        for outline_px in camera.to_photo(outlines_in):
            if np.isfinite(outline_px).all():
                cv2.fillConvexPoly(masks[name], cv2.convexHull(np.rint(outline_px).astype(np.int32)), 1)

    for model in scene.models:
        x_in, y_in, z_in = centre_in = model.at / MM_PER_IN
        rim_in = np.insert(outline_in(model.base, x_in, y_in, math.degrees(model.turn), 16), 2, z_in, axis=1)
        fill("hull" if model.baseless else "base", rim_in[None])
        if model.baseless:
            fill("hull core", (centre_in + (rim_in - centre_in) * CORE)[None])
    for piece in (prop for prop in scene.props if prop.category == "terrain"):
        kind = piece.kind if isinstance(piece, Piece) else "forest"
        fill("field" if kind == "crater" else kind, plans_in(piece))
    masks["terrain"] = np.max([masks[kind] for kind in TERRAIN_KINDS], axis=0)
    return np.dstack([*masks.values()])


def plans_in(piece: Prop) -> Floats:
    """(parts, 16, 2): the corners of each part that stands in a model's way, seen from above."""
    thing = piece.things[0]
    corners = [part.centre + _CORNERS[part.kind] @ part.axes.T for part in thing.shape.parts]
    placed = (corners @ thing.axes.T + thing.offset) @ yaw(piece.turn).T + piece.at
    return np.asarray(placed[placed[..., 2].min(axis=1) < UNDERFOOT_MM, :, :2] / MM_PER_IN)
