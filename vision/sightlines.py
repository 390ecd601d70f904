"""One photo fixes only the line on which a base lies. How far along it the base stands depends on its height."""

import math
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.bases import Base, Rect, standard_bases
from ..core.table import Model

HIGHEST_SHARE = 0.7
"""Of the lens's height. Nothing is looked for above it."""
SIZE_SIGMA = 0.05
"""A scanned size was rounded to one that is sold, so it is good to about this share."""
UNUSUAL_SIZE = 1.5
"""Minus the log of how likely a size is that no other model has."""


def places_in(models: Sequence[Model]) -> Floats:
    """(n, 3)"""
    return np.array([(model.x_in, model.y_in, model.z_in) for model in models]).reshape(-1, 3)


def lean_of(model: Model) -> Floats:
    """How far its place moves along x and y for each inch that it rises. Nothing, if its height is known."""
    if model.seen_from_in is None or model.seen_from_in[2] <= model.z_in:
        return np.zeros(2)
    to_eye = np.subtract(model.seen_from_in, (model.x_in, model.y_in, model.z_in))
    return np.asarray(to_eye[:2] / to_eye[2])


def place_at(model: Model, z_in: float) -> Floats:
    """Its x and y, if it stands at that height."""
    return np.asarray((model.x_in, model.y_in) + lean_of(model) * (z_in - model.z_in))


def moved_to(model: Model, place_in: Floats, z_in: float) -> Model:
    x_in, y_in = place_in.round(3).tolist()
    return model.but(x_in=x_in, y_in=y_in, z_in=round(z_in, 3))


def base_at(model: Model, z_in: float, usual: Sequence[Base]) -> Base:
    """Its base, if it stands at that height: nearer the lens, the same outline is a smaller base.

    Of the sizes that fit, the `usual` ones are preferred. A base that was never of a listed size is left alone.
    """
    sizes = [*usual, *standard_bases()]
    if model.seen_from_in is None or model.seen_from_in[2] <= max(model.z_in, z_in):
        return model.base
    shrink = (model.seen_from_in[2] - z_in) / (model.seen_from_in[2] - model.z_in)
    if abs(shrink - 1) < SIZE_SIGMA / 2 or (model.base not in sizes and "size" not in model.doubts):
        return model.base

    def misfit(base: Base) -> float:
        off = np.log([base.width_mm / model.base.width_mm / shrink, base.depth_mm / model.base.depth_mm / shrink])
        return float((off**2).mean() / SIZE_SIGMA**2 / 2) + UNUSUAL_SIZE * (base not in usual)

    return min((base for base in sizes if isinstance(base, Rect) == isinstance(model.base, Rect)), key=misfit)


def own_error_in(model: Model) -> float:
    """The part of its error that its neighbours do not share."""
    return math.sqrt(max(model.error_in**2 - model.shared_error_in**2, 0))


def with_errors(model: Model, own_in: float, shared_in: float) -> Model:
    return model.but(error_in=round(math.hypot(own_in, shared_in), 3), shared_error_in=round(shared_in, 3))
