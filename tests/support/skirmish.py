"""A small rendered game, quick to photograph, and checks of a followed table against its truth."""

import math

import cv2
import numpy as np

from tapeless.calibration.calibration import corners_in
from tapeless.core.bases import Rect, Round
from tapeless.core.table import Mat
from tapeless.datasets.photography import photograph
from tapeless.datasets.rigs import Rig, whole_view
from tapeless.datasets.tables import add_unit, empty_table

MAT = "26x18"
RIG = Rig((960, 720), (26, 18), 0, 60, (8, 12), (0.01, 0.03))
FPS = 10


def skirmish(seed=5):
    """A squad of five, a block of 4 by 2 and a monster: the scene, its camera, and those units' ids."""
    scene = empty_table(seed, Mat.parse(MAT))
    camera = whole_view(scene.chance, RIG, scene.mat)
    squad = add_unit(scene, Round(diameter_mm=32), 5, (6, 5))
    block = add_unit(scene, Rect(width_mm=25, depth_mm=25), 8, (19, 13), 270, "blue", files=4)
    monster = add_unit(scene, Round(diameter_mm=50), 1, (21, 4))
    return scene, camera, (squad, block, monster)


def corners_of(camera):
    """As `--corners` takes them."""
    return [f"{x:.0f},{y:.0f}" for x, y in camera.to_photo(corners_in(Mat.parse(MAT)))]


def picture(scene, camera, seed=0):
    return photograph(scene, camera, seed, samples=4).pixels


def ids_by_truth(table, scene, within_in=0.3):
    """For each true model's id, that of the table's model at its place. Every model must be on both."""
    found = {
        true.id: model.id
        for true in scene.truth().models
        for model in table.models
        if math.dist((true.x_in, true.y_in), (model.x_in, model.y_in)) < within_in
    }
    assert len(found) == len(scene.models) == len(table.models)
    return found


def with_arm(pixels, x_px, y_px):
    """An arm from the bottom of the picture, with its hand over a pixel."""
    covered, hand = pixels.copy(), (round(x_px), round(y_px))
    cv2.line(covered, hand, (hand[0] + 100, len(pixels) + 50), (130, 60, 70), len(pixels) // 9)
    return cv2.circle(covered, hand, len(pixels) // 13, (215, 160, 130), -1)


def acted(stills, rest_frames=8):
    """The frames of a video in which each still rests, and an arm passes between one and the next."""
    height, width = stills[0].shape[:2]
    for number, still in enumerate(stills):
        if number:
            yield from (with_arm(still, width / 2, height * share) for share in (0.4, 0.6, 0.8))
        yield from [still] * rest_frames


def write_video(path, frames, codec="MJPG"):
    writer = None
    for frame in frames:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), FPS, frame.shape[1::-1])
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    return path
