"""The distance between any two points of the table."""

import math

import numpy as np
from pydantic import Field

from ..calibration.calibration import Calibration
from ..core.lengths import CM_PER_IN
from ..core.records import Record
from ..core.table import Point


class Measurement(Record):
    distance_in: float
    distance_cm: float
    error_in: float = Field(description="What the calibration may add, 95 times in 100. It is 0 with no photo.")


def measure(from_in: Point, to_in: Point, calibration: Calibration | None) -> Measurement:
    """Along the mat. The two ends are taken to err apart, which overstates the error of a short distance."""
    distance_in = math.dist(from_in, to_in)
    error_in = float(np.hypot(*calibration.error_in([from_in, to_in]))) if calibration else 0.0
    return Measurement(
        distance_in=round(distance_in, 4), distance_cm=round(distance_in * CM_PER_IN, 4), error_in=round(error_in, 4)
    )
