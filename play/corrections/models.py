"""Corrections to models."""

import cmath
import math
from typing import Literal

import numpy as np
from pydantic import Field

from ...core.bases import MAX_BASE_MM, Rect, Round
from ...core.draft import Draft
from ...core.lengths import MM_PER_IN
from ...core.refusal import Refusal, quoted
from ...core.table import (
    FINGER_ERROR_IN,
    SIGHTLINE_FIELDS,
    Degrees,
    Id,
    Inches,
    Length,
    Model,
    Point,
    checked_by_eye,
)
from ...vision.terrain.standing import told_its_level
from .change import (
    AnyBase,
    Change,
    Ids,
    TraitChanges,
    hand_errors,
    move_by_hand,
    put_by_hand,
    stand_by_hand,
    with_traits,
)

MOST_CORNERS = 24
PLACE_FIELDS = ("x_in", "y_in", "z_in", "facing_deg", "facing_guessed", "facing_error_deg")
MEASURED_FIELDS = (*PLACE_FIELDS, "error_in", "shared_error_in", *SIGHTLINE_FIELDS, "block", "paint", "doubts")
"""All that the camera says of a model once the game has begun."""


class AddModel(Change):
    """A model that the camera missed."""

    do: Literal["add_model"] = "add_model"
    x_in: Inches
    y_in: Inches
    z_in: Inches | None = Field(default=None, description="The default is the top of checked terrain, or the mat.")
    base: AnyBase
    unit: Id | None = None
    facing_deg: Degrees | None = None
    height_in: Length | None = None
    traits: TraitChanges

    def apply(self, draft: Draft) -> str:
        fields = self.model_dump(exclude={"do", "z_in"}) | hand_errors(draft)
        if self.unit is not None:
            comrades = [model for model in draft.members(draft.unit(self.unit).id) if model.base == self.base]
            if comrades and self.height_in is None:
                fields |= comrades[0].model_dump(include={"height_in", "height_error_in", "paint"})
        model = Model(id=draft.new_id("m"), z_in=self.z_in or 0, **fields)
        (stand_by_hand if self.z_in is None else put_by_hand)(draft, model)
        return f"Added {model.id}."


class Accept(Change):
    """Doubtful models are models, and a model's doubts are settled. One that may have been lost is in play."""

    do: Literal["accept"] = "accept"
    models: Ids
    unit: Id | None = Field(default=None, description="The unit that they join.")

    def apply(self, draft: Draft) -> str:
        for model in draft.named(self.models):
            draft.put(model.but(doubts=(), unit=draft.unit(self.unit).id if self.unit else model.unit), "playing")
            draft.maybe_lost.discard(model.id)
        return f"Accepted {draft.title(self.models)}."


class Remove(Change):
    """Takes models out of play. The camera ignores whatever stays standing where they were."""

    do: Literal["remove"] = "remove"
    models: Ids
    fate: Literal["not_a_model", "casualty", "reserve"] = "not_a_model"

    def apply(self, draft: Draft) -> str:
        for model in draft.named(self.models):
            draft.put(model, "dead_pile" if self.fate == "casualty" else self.fate)
        wording = {"not_a_model": "Deleted {}.", "casualty": "Removed {} as lost.", "reserve": "Put {} in reserve."}
        return wording[self.fate].format(draft.title(self.models))


class Restore(Change):
    """Brings casualties or reserves into play, where they were last seen."""

    do: Literal["restore"] = "restore"
    models: Ids

    def apply(self, draft: Draft) -> str:
        for model in draft.named(self.models):
            put_by_hand(draft, model)
        return f"Brought {draft.title(self.models)} into play."


class Move(Change):
    """Nudges or drags models as one body, turning them about their middle."""

    do: Literal["move"] = "move"
    models: Ids
    by_in: Point = (0.0, 0.0)
    turn_deg: Degrees = 0.0

    def apply(self, draft: Draft) -> str:
        models = _in_play(draft, self.models)
        places = [complex(model.x_in, model.y_in) for model in models]
        middle, turn = sum(places) / len(places), cmath.rect(1, math.radians(self.turn_deg))
        moved = []
        for model, place in zip(models, places, strict=True):
            to = middle + complex(*self.by_in) + (place - middle) * turn
            facing_deg = None if model.facing_deg is None else (model.facing_deg + self.turn_deg) % 360
            moved.append(model.but(x_in=to.real, y_in=to.imag, facing_deg=facing_deg))
        move_by_hand(draft, moved, as_one_body=True)
        return f"Moved {draft.title(self.models)}."


class Place(Change):
    """Puts one model at a place, and into play."""

    do: Literal["place"] = "place"
    model: Id
    x_in: Inches
    y_in: Inches

    def apply(self, draft: Draft) -> str:
        move_by_hand(draft, [draft.model(self.model).but(x_in=self.x_in, y_in=self.y_in, block=None)])
        return f"Placed {self.model}."


class Trace(Change):
    """Says that a model's outline fits the photo, which brings its error down to a tap's."""

    do: Literal["trace"] = "trace"
    model: Id
    corners_in: tuple[Point, ...] | None = Field(
        default=None,
        min_length=3,
        max_length=MOST_CORNERS,
        description="To draw a rectangular base or a hull again: three or more corners, where it meets the table.",
    )

    def apply(self, draft: Draft) -> str:
        model = draft.model(self.model)
        _in_play(draft, (self.model,))
        if self.corners_in:
            move_by_hand(draft, [_fitted_to_corners(model, self.corners_in).but(**hand_errors(draft))])
        draft.put(checked_by_eye(draft.model(self.model)))
        return f"Checked the outline of {self.model}."


def _fitted_to_corners(model: Model, corners_in: tuple[Point, ...]) -> Model:
    """As the tightest rectangle round them, facing most as it did. A side that a tap cannot tell from its own stays."""
    if not isinstance(base := model.base, Rect):
        raise Refusal(f"The base of {quoted(model.id)} has no corners. Move it instead.")
    corners = np.array(corners_in) @ (1, 1j)
    turns = np.angle(corners[:, None] - corners).ravel()
    turns -= np.pi / 2 * np.round((turns - math.radians(model.facing_deg or 0)) / (np.pi / 2))
    squared = corners * np.exp(-1j * turns[:, None])
    lows, highs = (extreme([squared.real, squared.imag], axis=2).T for extreme in (np.min, np.max))
    best = (highs - lows).sum(axis=1).argmin()  # by area, three corners would also fit one along their diagonal
    middle, sides_mm = (lows + highs)[best] @ (0.5, 0.5j) * np.exp(1j * turns[best]), (highs - lows)[best] * MM_PER_IN
    if not (slack_mm := 2 * FINGER_ERROR_IN * MM_PER_IN) < sides_mm.min() <= sides_mm.max() <= MAX_BASE_MM:
        raise Refusal(f"Those corners are in a line, or too far apart, to be of {quoted(model.id)}.")
    own_mm = base.depth_mm, base.width_mm
    depth_mm, width_mm = np.where(abs(sides_mm - own_mm) < slack_mm, own_mm, sides_mm.round()).tolist()
    place = {"x_in": float(middle.real), "y_in": float(middle.imag), "facing_deg": math.degrees(turns[best]) % 360}
    return model.but(**place, base=Rect(width_mm=width_mm, depth_mm=depth_mm), block=None)


class Face(Change):
    """Picks the front. A base with sides keeps its measured angle, and the side that looks most that way is chosen."""

    do: Literal["face"] = "face"
    models: Ids
    towards_deg: Degrees

    def apply(self, draft: Draft) -> str:
        for model in draft.named(self.models):
            base, facing_deg = model.base, self.towards_deg
            if not isinstance(base, Round) and model.facing_deg is not None:
                quarters = round((self.towards_deg - model.facing_deg) / 90)
                facing_deg = model.facing_deg + 90 * quarters
                base = base.but(width_mm=base.depth_mm, depth_mm=base.width_mm) if quarters % 2 else base
            draft.put(model.but(base=base, facing_deg=facing_deg % 360, facing_guessed=False))
        return f"Set the front of {draft.title(self.models)}."


class Swap(Change):
    """Two models were taken for each other. Each keeps its id, unit and traits, and gets the other's place and fate."""

    do: Literal["swap"] = "swap"
    models: tuple[Id, Id]

    def apply(self, draft: Draft) -> str:
        first, second = (
            (draft.model(name), draft.standing[name], draft.placed.pop(name, None)) for name in self.models
        )
        for (model, _, _), (other, standing, placed) in ((first, second), (second, first)):
            draft.put(model.but(**{name: getattr(other, name) for name in MEASURED_FIELDS}), standing)
            if placed:
                draft.placed[model.id] = placed
        other_of = dict(zip(self.models, self.models[::-1], strict=True))
        draft.maybe_lost = {other_of.get(name, name) for name in draft.maybe_lost}
        pairs = [[other_of.get(name, name) for name in pair] for pair in draft.contacts]
        draft.contacts = {(min(pair), max(pair)) for pair in pairs}
        return f"Swapped {self.models[0]} and {self.models[1]}."


class EditModels(Change):
    """Sets only the fields that are sent."""

    do: Literal["edit_models"] = "edit_models"
    models: Ids
    unit: Id | None = None
    base: AnyBase | None = None
    height_in: Length | None = None
    z_in: Inches | None = Field(
        default=None, description="A scanned model slides along the camera's line of sight to that level."
    )
    facing_deg: Degrees | None = Field(default=None, description="The exact angle. To pick a front, use `face`.")
    traits: TraitChanges

    def apply(self, draft: Draft) -> str:
        changes = self.given("unit", "height_in", "facing_deg") | ({"base": self.base} if self.base else {})
        if self.unit is not None:
            draft.unit(self.unit)
        if "height_in" in changes:
            changes["height_error_in"] = 0.0
        if "facing_deg" in changes:
            changes |= {"facing_guessed": False, "facing_error_deg": 0.0}
        settled = {"size"} if self.base else set()
        settled |= set() if self.z_in is None else {"size", "raised"}
        table = draft.board.table
        for model in draft.named(self.models):
            doubts = tuple(doubt for doubt in model.doubts if doubt not in settled)
            edited = model.but(**changes, traits=with_traits(model.traits, self.traits), doubts=doubts)
            draft.put(edited if self.z_in is None else told_its_level(edited, self.z_in, table))
        return f"Edited {draft.title(self.models)}."


class Contact(Change):
    """Declares that two bases touch, until either moves."""

    do: Literal["contact"] = "contact"
    models: tuple[Id, Id]
    touching: bool = True

    def apply(self, draft: Draft) -> str:
        first, second = sorted(draft.model(name).id for name in self.models)
        if len(_in_play(draft, self.models)) < 2:
            raise Refusal(f"A contact needs two models, not {quoted(first)} twice.")
        draft.contacts = draft.contacts | {(first, second)} if self.touching else draft.contacts - {(first, second)}
        return (
            f"{first} and {second} touch."
            if self.touching
            else f"{first} and {second} are no longer declared to touch."
        )


def _in_play(draft: Draft, ids: tuple[str, ...]) -> list[Model]:
    models = draft.named(ids)
    for model in models:
        if draft.standing[model.id] != "playing":
            raise Refusal(f"The model {quoted(model.id)} is not in play.")
    if not models:
        raise Refusal(f"The unit {quoted(ids[0])} has no models.")
    return models
