"""Quick photos of a flat table: a pattern, with cards laid on it."""

import cv2
import numpy as np

from support.outlines import Given
from tapeless.calibration.calibration import Calibration, grid_in
from tapeless.calibration.locate import locate
from tapeless.calibration.printing.cards import CORNER_CARDS, UNIT_SQUARE
from tapeless.capture.photos import Photo
from tapeless.core.table import Mat
from tapeless.play.setup import Setup

MAT = Mat(width_in=30, depth_in=22)
PX_PER_IN, AROUND_IN = 60, 6


def ground(seed=0, contrast=45, around=None):
    """From above, with `AROUND_IN` beyond the mat on each side. That is more of the same, or the grey `around`."""
    height, width = (int(side + 2 * AROUND_IN) * PX_PER_IN for side in (MAT.depth_in, MAT.width_in))
    draw = np.random.default_rng(seed)
    noise = sum(
        cv2.resize(draw.standard_normal((height // size, width // size), np.float32), (width, height), None, 0, 0, 2)
        for size in (6, 15, 40)
    )
    picture = (100 + contrast / 3 * noise).clip(0, 255).astype(np.uint8)
    if around is None:
        return picture
    border = AROUND_IN * PX_PER_IN
    return np.pad(picture[border:-border, border:-border], border, constant_values=around)


def in_picture(points_in):
    return (np.multiply(points_in, (1, -1)) + np.add(AROUND_IN, (0, MAT.depth_in))) * PX_PER_IN - 0.5


def lay(picture, sheet, size_in, at_in, turn_deg=0.0, pivot_in=(0, 0), scale=1.0):
    """Draws a sheet with its point `pivot_in` at `at_in`, and gives its corners, near-left first."""
    places = ((UNIT_SQUARE * size_in - pivot_in) @ (1, 1j)) * scale * np.exp(1j * np.radians(turn_deg))
    corners_in = np.column_stack([places.real, places.imag]) + at_in
    own = UNIT_SQUARE[::-1] * sheet.shape[::-1] - 0.5
    warp = cv2.getAffineTransform(own[:3].astype(np.float32), in_picture(corners_in)[:3].astype(np.float32))
    cv2.warpAffine(cv2.blur(sheet, (3, 3)), warp, picture.shape[::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)
    return corners_in


def lay_corner_cards(picture, cards=CORNER_CARDS, scale=1.0, size_in=(MAT.width_in, MAT.depth_in)):
    """Each a little askew, as a hand lays them."""
    for card, corner, turn_deg in zip(cards, UNIT_SQUARE * size_in, (3, -2, 0, 4), strict=True):
        if card:
            lay(picture, card.picture(), card.size_in, corner, turn_deg, card.tip_in, scale)
    return picture


def photo_of(picture, camera, gain=1.0):
    twice = camera.resized((2 * camera.size_px[0], 2 * camera.size_px[1]))
    across, down = ((np.arange(-1, side // 8 + 2) + 0.5) * 8 - 0.5 for side in twice.size_px)
    mesh = np.nan_to_num(in_picture(twice.to_table(np.stack(np.meshgrid(across, down), axis=-1))), nan=-1e4)
    places = cv2.resize(mesh.astype(np.float32), None, fx=8, fy=8)[8 : 8 + twice.size_px[1], 8 : 8 + twice.size_px[0]]
    sharp = cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.GaussianBlur(cv2.resize(sharp, camera.size_px, interpolation=cv2.INTER_AREA), (0, 0), 0.5)
    noisy = grey * gain + np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    return cv2.cvtColor(noisy.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)


def exact(camera, error_in=0.01):
    return Calibration(camera, MAT, "edges", np.full((5, 5), error_in))


def judged(calibration, camera, middle_in=None, within_in=10):
    """The true and the stated errors of points in view. With `middle_in`, those of their distances from that."""
    truth = grid_in(MAT, 20).reshape(-1, 2)
    truth = truth[camera.sees(truth)]
    ours = calibration.camera.to_table(camera.to_photo(truth))
    if middle_in is None:
        return np.linalg.norm(ours - truth, axis=1), calibration.error_in(ours)
    far = np.linalg.norm(truth - middle_in, axis=1)
    ours_far = np.linalg.norm(ours - calibration.camera.to_table(camera.to_photo(middle_in)), axis=1)
    return abs(ours_far - far)[far < within_in], calibration.error_in(ours)[far < within_in]


def located(photo, outlines=(), first_score=0.99, **said):
    """By `locate`, with the networks' part played by some outlines."""
    photo = photo if isinstance(photo, Photo) else Photo(photo)
    return locate(photo, Given(outlines, first_score), Setup(**said).for_photo(photo)).calibration


def advice_of(calibration):
    return calibration.stored().advice
