"""Which way a unit faces, from the bases that make it up."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ...geometry import Frame, bearing_deg, turn_deg
from .limits import SLACK_DEG, SLACK_IN
from .traits import Model

ROUNDING_DEG = 1e-6
_ROUGH_SHARE = 0.4  # of a pitch: how far from a grid position a centre may be before the angle is refined
_MOST_STRETCH = 1.1


class Facing(NamedTuple):
    angle_deg: float
    unfaced: Model | None
    """The model to ask about, when the angle may be right but the front is not known."""
    stretch: float = 1.0
    """The pitch of a block that the scan fitted, over that of bases that touch."""


def unit_facing(models: Sequence[Model], troops: Sequence[Model], pitch_in: tuple[float, float]) -> Facing:
    """`troops` are the models that fill one cell each, and the pitch is across and then front to back."""
    known = [model for model in models if model.facing_deg is not None and not model.model.facing_guessed]
    angled = known or [model for model in models if model.facing_deg is not None]
    unfaced = None if known else (angled or models)[0]
    if not angled:
        return Facing(_angle_of_neighbours_deg(troops, pitch_in), unfaced)
    angle_deg, spread_deg = _commonest_deg([model.frame.facing_deg for model in angled])
    error_in = max(model.model.error_in for model in troops)
    if not error_in or not (rows := _fit_rows(troops, angle_deg, pitch_in, error_in)):
        return Facing(angle_deg, unfaced)
    ratio, rows_error_deg = rows
    off_deg = math.degrees(cmath.phase(ratio))
    if rows_error_deg < max(spread_deg, abs(off_deg), *(model.model.facing_error_deg for model in angled)):
        angle_deg += off_deg
    is_fitted = any(model.model.block for model in troops)
    return Facing(angle_deg, unfaced, min(abs(ratio), _MOST_STRETCH) if is_fitted else 1.0)


def base_angle_deg(model: Model, facing: Facing) -> float:
    """A model with no facing takes the unit's. One whose front is a guess takes the side nearest the unit's front."""
    if model.facing_deg is None:
        return facing.angle_deg
    if not model.model.facing_guessed:
        return model.facing_deg
    return facing.angle_deg + math.remainder(
        model.facing_deg - facing.angle_deg, 90 if model.width_in == model.depth_in else 180
    )


def _commonest_deg(angles_deg: list[float]) -> tuple[float, float]:
    """The mean of the largest group that faces alike, and the furthest that one of the group is from it."""
    counts = Counter(angles_deg)

    def turns_deg(leader: float) -> list[float]:
        turns = ((turn_deg(leader, angle), count) for angle, count in counts.items())
        return [turn for turn, count in turns if abs(turn) <= SLACK_DEG + ROUNDING_DEG for _ in range(count)]

    leader = max(counts, key=lambda angle: len(turns_deg(angle)))
    group = turns_deg(leader)
    mean = fmean(group)
    return leader + mean, max(abs(turn - mean) for turn in group)


def _angle_of_neighbours_deg(troops: Sequence[Model], pitch_in: tuple[float, float]) -> float:
    """For bases with no angle at all: square to the line between two that stand side by side, or else to the table."""
    first = troops[0].centre
    for other in troops[1:]:
        for pitch, quarter_deg in zip(pitch_in, (90, 0), strict=True):
            if abs(math.dist(first, other.centre) - pitch) <= SLACK_IN:
                return bearing_deg(first, other.centre) + quarter_deg
    return 90.0


def _fit_rows(
    troops: Sequence[Model], angle_deg: float, pitch_in: tuple[float, float], error_in: float
) -> tuple[complex, float] | None:
    """The turn and stretch, as one complex ratio, that best lay a grid on the centres; and the error of that turn."""
    frame, (across_in, deep_in) = Frame(troops[0].centre, angle_deg), pitch_in
    centres = [complex(*frame.local(model.centre)) for model in troops]
    middle = sum(centres) / len(centres)
    origin, ratio = min(centres, key=lambda centre: abs(centre - middle)), 1 + 0j
    for tolerance_in in (_ROUGH_SHARE * min(pitch_in), max(SLACK_IN / 2, 2 * error_in)):
        pairs = []
        for centre in centres:
            at = (centre - origin) / ratio
            place = complex(round(at.real / deep_in) * deep_in, round(at.imag / across_in) * across_in)
            if abs(at - place) <= tolerance_in:
                pairs.append((place, centre))
        if len({place for place, _ in pairs}) < 2:
            return None
        mean_place, mean_centre = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        moment = sum(abs(place - mean_place) ** 2 for place, _ in pairs)
        ratio = sum((place - mean_place).conjugate() * centre for place, centre in pairs) / moment
        origin = mean_centre - ratio * mean_place
    return ratio, math.degrees(error_in / math.sqrt(moment))
