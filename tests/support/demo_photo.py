"""The demo's photo, and some of the truth from which it was rendered."""

import math

from tapeless.cli.demonstration import MAT, PHOTO

__all__ = ["MAT", "PHOTO"]

CORNERS_PX = [(115.25, 989.18), (1689.48, 1041.82), (1601.94, 103.84), (286.83, 34.49)]
MODEL_COUNT = 49
PLACES_IN = [(32.542, 17.987), (15.115, 6.475), (5.35, 12.249)]
"""Three models that stand in the open, far apart."""


def model_at(table, place_in):
    """The model that a scan found at a true place."""
    (model,) = (model for model in table.models if math.dist((model.x_in, model.y_in), place_in) < 0.2)
    return model
