"""The guesses that a tap can settle, each with the corrections that its answers send."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import JsonValue

from ..core.table import Model, Terrain
from ..core.terrain_kinds import kind_key
from .answers import Choice, Guess
from .geometry import Region
from .headlines import CHOICES
from .pieces import Figure
from .vocabulary import Vocabulary

HEIGHT_REACH = 1.4
"""This multiple of a figure's `height_error_in` reaches about three standard deviations."""
_CLEARANCE = 0.15  # of a figure's height: its eyes are lower than its top
_STEPS_AN_INCH = 20
_LARGEST_MODEL_IN = 9.0
_TALLEST, _LOWEST = 4.0, 0.2
"""With no guess to go by, a piece is taken to be within these multiples of the height that clears the figures."""


def _choice(name: str, do: str, **fields: JsonValue) -> Choice:
    return Choice(name=name, label=CHOICES[name].text, correction={"do": do, **fields})


def kind_choices(game: Vocabulary, **fields: JsonValue) -> list[Choice]:
    """The few kinds that a player is offered first. `fields` are added to each correction."""
    return [_choice(name, "put_terrain", **fields, kind=kind) for name, kind in game.usual_kinds.items()]


def about_kind(game: Vocabulary, piece: Terrain) -> Guess:
    """A scan's hill or field can be confirmed, even where it is not among the usual kinds. It may be a model."""
    choices, scanned = kind_choices(game, id=piece.id), kind_key(piece.kind)
    if scanned in ("hill", "field") and (kind := game.kind_named(scanned)) not in game.usual_kinds.values():
        choices.append(_choice(scanned, "put_terrain", id=piece.id, kind=kind))
    if "kind" in piece.guessed and 2 * Region(piece.outline_in).reach_in < _LARGEST_MODEL_IN:
        choices.append(_choice("model", "make_model", id=piece.id))
    return Guess(about="kind", subject=piece.id, choices=(*choices, _choice("none", "remove_terrain", id=piece.id)))


def about_height(piece: Terrain, parties: Sequence[Figure[Any]]) -> Guess:
    """Each choice keeps the part of the piece's range that is clear of the figures' tops, however their errors fall.

    There are none if all of it is clear already, since they would tell nothing.
    """
    tops_in = [
        figure.z_in + figure.height_in * (1 + way * _CLEARANCE) + way * HEIGHT_REACH * figure.model.height_error_in
        for figure in parties
        for way in (-1, 1)
    ]
    choices = []
    for name, (least_in, most_in) in _ranges_in(piece, min(tops_in), max(tops_in)).items() if tops_in else ():
        height_in, error_in = round((least_in + most_in) / 2, 3), round((most_in - least_in) / 2, 3)
        choices.append(_choice(name, "put_terrain", id=piece.id, height_in=height_in, height_error_in=error_in))
    return Guess(about="height", subject=piece.id, height_in=piece.height_in, choices=tuple(choices))


def _ranges_in(piece: Terrain, below_in: float, above_in: float) -> dict[str, tuple[float, float]]:
    """A bound from an earlier answer holds, unless this one is at odds with it. A scan's leaves room to be wrong."""
    below_in = max(math.floor(below_in * _STEPS_AN_INCH), 1) / _STEPS_AN_INCH
    above_in = math.ceil(above_in * _STEPS_AN_INCH) / _STEPS_AN_INCH
    if piece.height_in is None:
        return {"taller": (above_in, _TALLEST * above_in), "lower": (_LOWEST * below_in, below_in)}
    error_in, is_guess = piece.height_error_in, "height" in piece.guessed
    least_in, most_in = round(piece.height_in - error_in, 3), round(piece.height_in + error_in, 3)
    if least_in >= above_in or most_in <= below_in:
        return {}
    if is_guess or most_in <= above_in:
        most_in = max(most_in, above_in + error_in)
    if is_guess or least_in >= below_in:
        least_in = min(least_in, below_in - error_in)
    return {"taller": (above_in, most_in), "lower": (max(least_in, _LOWEST * below_in), below_in)}


def about_outline(piece: Terrain) -> Guess:
    right = _choice("right", "put_terrain", id=piece.id, outline_in=[[x, y] for x, y in piece.outline_in])
    return Guess(about="outline", subject=piece.id, choices=(right,))


def about_behind(piece: Terrain) -> Guess:
    return Guess(about="behind", subject=piece.id, choices=(_choice("clear", "put_terrain", id=piece.id, hides_in=[]),))


def about_unseen() -> Guess:
    return Guess(about="unseen", subject="hidden ground", choices=(_choice("clear", "clear_unseen"),))


def about_level(model: Model, other_z_in: float) -> Guess:
    levels_in = dict(zip(("mat", "top"), sorted((model.z_in, other_z_in)), strict=True))
    choices = (_choice(name, "edit_models", models=[model.id], z_in=z_in) for name, z_in in levels_in.items())
    return Guess(about="level", subject=model.id, choices=tuple(choices))


def about_place(model: Model) -> Guess:
    return Guess(about="place", subject=model.id, choices=(_choice("right", "trace", model=model.id),))
