"""Corrections to the table itself."""

from collections.abc import Sequence
from typing import Literal

import shapely
from pydantic import Field

from ...core.draft import ZONE_KINDS, Draft
from ...core.refusal import Refusal, did_you_mean, quoted
from ...core.table import MAX_HIDDEN_AREAS, MAX_TERRAIN, TERRAIN_FACTS, Id, Length, Outline, Terrain, TerrainFact, Text
from ...rules_adapter import find_game
from ...vision.terrain.dead_ground import heirs
from ...vision.terrain.outlines import shape_of
from ...vision.terrain.standing import with_terrain
from .change import Change, TraitChanges, with_traits

FIELDS = {
    "outline": ("outline_in", "error_in", "seen_px"),
    "kind": ("kind",),
    "height": ("height_in", "height_error_in"),
}


class PutTerrain(Change):
    """Adds a piece of terrain, or sets the fields that are sent on the piece `id`.

    What is sent is no longer `guessed`. A guessed height is dropped if most of a new outline is other ground. An
    `objective`, a `deployment_zone` or a `dead_pile` goes among the board's `zones`, unless the game has that kind.
    """

    do: Literal["put_terrain"] = "put_terrain"
    id: Id | None = None
    kind: Text = "area"
    outline_in: Outline | None = None
    height_in: Length | None = None
    error_in: Length = 0.0
    height_error_in: Length = 0.0
    hides_in: tuple[Outline, ...] = Field(
        default=(), max_length=MAX_HIDDEN_AREAS, description="`[]` says that nothing more stands behind it."
    )
    guessed: tuple[TerrainFact, ...] = Field(
        default=(), description="Those of the facts sent that are only proposed, such as by the route `outline`."
    )
    traits: TraitChanges

    def apply(self, draft: Draft) -> str:
        old = (draft.terrain | draft.zones).get(self.id or "")
        if not (outline_in := self.outline_in or (old and old.outline_in)):
            raise Refusal("A new piece of terrain needs its outline_in.")
        if self.outline_in and not shapely.Polygon(self.outline_in).is_valid:
            raise Refusal("That outline crosses itself, or has no inside. Give its corners in order, round the piece.")
        piece = old or Terrain(id=draft.new_id("t", self.id), outline_in=outline_in)
        changes = self.given("kind", "outline_in", "height_in", "error_in", "height_error_in", "hides_in")
        if self.outline_in:
            changes = {"seen_px": None} | ({"error_in": 0} if "outline" in piece.guessed else {}) | changes
        if self.outline_in and "height" in piece.guessed and _is_mostly_new(self.outline_in, piece):
            changes = {"height_in": None} | changes
        if "height_in" in changes:
            changes = {"height_error_in": 0} | changes
        untold = (fact for fact in piece.guessed if self.model_fields_set.isdisjoint((fact, f"{fact}_in")))
        guessed = tuple(sorted({*untold, *self.guessed}, key=TERRAIN_FACTS.index))
        changes |= {"outline_in": outline_in, "guessed": guessed, "traits": with_traits(piece.traits, self.traits)}
        moved = refile(draft, [piece.but(**changes)])
        return f"{'Edited' if old else 'Added'} {piece.id}.{moved}"


class RemoveTerrain(Change):
    """Takes away a piece of terrain, an objective or a zone. No later scan proposes a piece in its place."""

    do: Literal["remove_terrain"] = "remove_terrain"
    id: Id

    def apply(self, draft: Draft) -> str:
        if self.id not in (pieces := draft.terrain | draft.zones):
            raise Refusal(f"There is no terrain {quoted(self.id)}.{did_you_mean(self.id, pieces)}")
        if self.id in draft.terrain:
            draft.board = draft.board.but(not_terrain=(*draft.board.not_terrain, pieces[self.id])[-MAX_TERRAIN:])
        others = [piece for piece in draft.terrain.values() if piece.id != self.id]
        return f"Removed {self.id}.{refile(draft, heirs(pieces[self.id], others), without=[self.id])}"


class ClearUnseen(Change):
    """Says that nothing more stands on the table's `unseen_in`."""

    do: Literal["clear_unseen"] = "clear_unseen"

    def apply(self, draft: Draft) -> str:
        draft.board = draft.board.but(table=draft.board.table.but(unseen_in=()))
        return "Checked the hidden ground."


class SetGame(Change):
    """Changes the rules that are played."""

    do: Literal["set_game"] = "set_game"
    game: Text

    def apply(self, draft: Draft) -> str:
        game = find_game(self.game)
        draft.board = draft.board.but(table=draft.board.table.but(game=game.id))
        for piece in (draft.terrain | draft.zones).values():
            _file(draft, piece)
        return f"The game is {game.title}."


def refile(draft: Draft, pieces: Sequence[Terrain] = (), without: Sequence[str] = ()) -> str:
    """Changes the terrain, and stands the scanned models on it afresh. Gives a sentence on those that this moves.

    A size changes only if it was in doubt.
    """
    before = draft.board.table.but(
        models=tuple(draft.those("playing")), doubtful=(), terrain=tuple(draft.terrain.values())
    )
    for name in without:
        del (draft.terrain if name in draft.terrain else draft.zones)[name]
    for piece in pieces:
        _file(draft, piece)
    after, moved = with_terrain(before, list(draft.terrain.values()), draft.board.bases), []
    for old, new in zip(before.models, after.models, strict=True):
        stood = new if {"size", "raised"} & set(old.doubts) else new.but(base=old.base)
        if stood.z_in != old.z_in:
            draft.put(stood)  # which marks it as corrected
            moved.append(old.id)
        draft.models[old.id] = stood
    return f" That changes the level of {draft.title(moved)}." * bool(moved)


def with_facts_of(piece: Terrain, other: Terrain, facts: Sequence[TerrainFact] = ("kind", "height")) -> Terrain:
    """With those of the `facts` that it only guesses and the other does not, and with the traits that it lacks."""
    known = [fact for fact in facts if fact in piece.guessed and fact not in other.guessed]
    return piece.but(
        **{name: getattr(other, name) for fact in known for name in FIELDS[fact]},
        guessed=tuple(fact for fact in piece.guessed if fact not in known),
        traits=other.traits | piece.traits,
    )


def _is_mostly_new(outline_in: Outline, piece: Terrain) -> bool:
    """A height that was guessed for the old outline is then of something else, such as a model on top."""
    shape = shapely.Polygon(outline_in)
    return bool((shape & shape_of(piece).buffer(piece.error_in)).area < shape.area / 2)


def _file(draft: Draft, piece: Terrain) -> None:
    """A game would take a kind that it does not know for something that stands in the way."""
    is_zone = piece.kind in ZONE_KINDS and piece.kind not in find_game(draft.board.table.game).terrain_kinds
    home, other = (draft.zones, draft.terrain) if is_zone else (draft.terrain, draft.zones)
    other.pop(piece.id, None)
    home[piece.id] = piece
