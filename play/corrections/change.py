"""What all corrections share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from ...core.bases import Base
from ...core.draft import Draft
from ...core.table import MAX_MODELS, NO_SIGHTLINE, Id, Model, Traits, tap_error_in
from ...rules_adapter.questions import Declared
from ...vision.terrain.standing import maybe_on_top
from ...vision.tracking.elevation import stood

Ids = Annotated[
    tuple[Id, ...], Field(min_length=1, max_length=MAX_MODELS, description="Models' ids, or units' for their models.")
]
AnyBase = Annotated[Base, Field(discriminator="shape")]
TraitChanges = Annotated[
    Traits, Field(default_factory=dict, max_length=200, description="Only those to change. A null takes one away.")
]


class Change(Declared):
    """A subclass names itself with `do: Literal["name"] = "name"`, and its docstring is its reference entry."""

    do: str

    @abstractmethod
    def apply(self, draft: Draft) -> str:
        """Changes the draft, and says what was done."""

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the fields that were sent. A null that was sent counts."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


def with_traits(traits: Traits, changes: Traits) -> Traits:
    return {name: value for name, value in (traits | changes).items() if value is not None}


def put_by_hand(draft: Draft, model: Model) -> None:
    """Into play, at a place that the camera will leave alone until it sees the model move."""
    before = draft.models[model.id] if draft.standing.get(model.id) == "playing" else model
    draft.placed.setdefault(model.id, (before.x_in, before.y_in))
    draft.put(model.but(x_in=round(model.x_in, 4), y_in=round(model.y_in, 4), doubts=(), **NO_SIGHTLINE), "playing")


def stand_by_hand(draft: Draft, model: Model) -> None:
    """On whatever is there. A piece that nobody has checked may be none, or the model itself, so its top is a doubt."""
    before, terrain = draft.models.get(model.id), draft.terrain.values()
    standing = stood(model, before, terrain)
    surely = stood(model, None, [piece for piece in terrain if "kind" not in piece.guessed])
    is_in_doubt = standing.z_in not in (model.z_in, surely.z_in) or bool(model.other_place_in)
    put_by_hand(draft, surely if is_in_doubt else standing)
    if is_in_doubt:
        draft.put(maybe_on_top(draft.models[model.id], terrain))


def move_by_hand(draft: Draft, models: Sequence[Model], as_one_body: bool = False) -> None:
    """To new places, where they stand on whatever is there. Only those that went as one body stay in contact."""
    ids = {model.id for model in models}
    within = {pair for pair in draft.contacts if as_one_body and ids >= set(pair)}
    for model in models:
        stand_by_hand(draft, model)
        draft.part(model.id)
        draft.maybe_lost.discard(model.id)
    draft.contacts |= within


def hand_errors(draft: Draft) -> dict[str, Any]:
    """Of a position tapped on a photo. With no photo, a position is exact."""
    if (scan := draft.board.table.scan) is None:
        return {}
    shared_in = scan.calibration_error_in
    return {"error_in": tap_error_in(shared_in), "shared_error_in": shared_in}
