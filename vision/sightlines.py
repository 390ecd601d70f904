"""One photo fixes only the line on which a base lies. How far along it the base stands depends on its height."""

import math
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.bases import Base, Rect, standard_bases
from ..core.table import Footing, Model, Table
from ..models.parameters import logit

HIGHEST_SHARE = 0.7
"""Of the lens's height. Nothing is looked for above it."""
HEIGHT_SHARE = 0.02
"""The 95% error of a height, as a share of it, that comes from the lenses' focal lengths."""
HEIGHT_PER_WIDTH = 1.3
"""Of a usual figure, against its base."""
MEASURED_SIGMA, SIZE_SIGMA = 0.03, 0.05
"""As shares: the error of a size as measured, and of one that was rounded to a size that is sold."""
UNUSUAL_SIZE = 1.5
"""Minus the log of how likely a size is that no other model has."""
GROUND_SUREST, GROUND_SAY, TELLING_IN = 0.03, 1.5, 2.0
"""The ground round a base tells less against a piece lower than the last, which passes for mat."""


def places_in(models: Sequence[Model]) -> Floats:
    """(n, 3)"""
    return np.array([(model.x_in, model.y_in, model.z_in) for model in models]).reshape(-1, 3)


def everyone(table: Table) -> tuple[Model, ...]:
    return *table.models, *table.doubtful


def apart_in(one: Model, other: Model) -> float:
    """Their centres, seen from above."""
    return math.hypot(one.x_in - other.x_in, one.y_in - other.y_in)


def lean_of(model: Model) -> Floats:
    """How far its place moves along x and y for each inch that it rises. Nothing, if its height is known."""
    if model.seen_from_in is None or model.seen_from_in[2] <= model.z_in:
        return np.zeros(2)
    to_eye = np.subtract(model.seen_from_in, (model.x_in, model.y_in, model.z_in))
    return np.asarray(to_eye[:2] / to_eye[2])


def place_at(model: Model, z_in: float) -> Floats:
    """Its x and y, if it stands at that height."""
    return np.asarray((model.x_in, model.y_in) + lean_of(model) * (z_in - model.z_in))


def placed_at(model: Model, z_in: float, place_in: Floats | None = None) -> Model:
    """At that height: on its line of sight, unless a place is given."""
    x_in, y_in = (place_at(model, z_in) if place_in is None else place_in).round(3).tolist()
    return model.but(x_in=x_in, y_in=y_in, z_in=round(z_in, 3))


def base_at(model: Model, z_in: float, usual: Sequence[Base]) -> Base:
    """Its base, if it stands at that height: nearer the lens, the same outline is a smaller base.

    Of the sizes that fit, the `usual` ones are preferred. A base that was never of a listed size is left alone.
    """
    if model.seen_from_in is None or model.seen_from_in[2] <= max(model.z_in, z_in):
        return model.base
    shrink = (model.seen_from_in[2] - z_in) / (model.seen_from_in[2] - model.z_in)
    is_listed = model.base in usual or model.base in standard_bases()
    if abs(shrink - 1) < SIZE_SIGMA / 2 or (not is_listed and "size" not in model.doubts):
        return model.base
    misfits, bases = size_misfits(model, np.array([z_in]), usual)
    return bases[int(misfits.argmin())]


def size_misfits(model: Model, levels_in: Floats, usual: Sequence[Base]) -> tuple[Floats, list[Base]]:
    """(levels, bases): minus the log-likelihood of each base of its shape, if it stands at each height."""
    bases = [base for base in (*usual, *standard_bases()) if isinstance(base, Rect) == isinstance(model.base, Rect)]
    eye_in, sides_mm = (model.seen_from_in or (0, 0, 1e9))[2], np.array([model.base.width_mm, model.base.depth_mm])
    if measured_mm := model.footing and model.footing.size_mm:
        sides_mm, sigma = sides_mm * measured_mm / math.sqrt(sides_mm.prod()), MEASURED_SIGMA
    else:
        sides_mm, sigma = sides_mm / (1 - model.z_in / eye_in), SIZE_SIGMA
    seen_mm = np.outer(1 - levels_in / eye_in, np.sort(sides_mm))
    off = np.log(np.sort([(base.width_mm, base.depth_mm) for base in bases]) / seen_mm[:, None])
    return (off**2).mean(axis=2) / sigma**2 / 2 + UNUSUAL_SIZE * (np.array([b not in usual for b in bases])), bases


def share_on_terrain(model: Model) -> float:
    return (model.footing or Footing()).on_terrain


def ground_odds(on_terrain: Floats, z_in: Floats) -> Floats:
    """What the share of terrain round a base adds to the log-odds that it stands at that height, and not on the mat."""
    odds = GROUND_SAY * logit(on_terrain, GROUND_SUREST)
    return np.where(odds > 0, odds, odds * np.minimum(1, z_in / TELLING_IN) ** 2)


def with_errors(model: Model, own_in: float, shared_in: float) -> Model:
    return model.but(error_in=round(math.hypot(own_in, shared_in), 3), shared_error_in=round(float(shared_in), 3))
