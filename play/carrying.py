"""Carries a game over to a new scan: every id, name, front and trait goes with the model that it belongs to."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.bases import Round
from ..core.table import Model, Table
from ..gamelog.board import Board
from ..vision.following.evidence import Evidence
from ..vision.following.formations import FIT_IN, LEAST_MODELS, Motion
from ..vision.following.looks import places_of, unlike
from ..vision.following.matching import match
from .arrivals import COMRADES_IN, admit, is_in_dead_pile, is_set_aside
from .draft import Draft
from .positions import has_turned, measured_again, moved_to

SAME_SPOT_IN = 0.35
SAME_LOOKS = 5.0


@dataclass(frozen=True)
class Carried:
    board: Board
    moved: set[str]
    unaccounted: list[Model]
    """Those that were not found, and cannot be called lost."""
    differs: bool
    """Whether anything has moved, come or gone."""


def carry_over(board: Board, scan: Table, evidence: Evidence) -> Carried:
    draft = Draft(board)
    known = [_as_last_seen(model, draft) for model in draft.those("playing")]
    found = _without_ignored([*scan.models, *scan.doubtful], known, draft, evidence)
    pairs = match(known, found, evidence)
    moved, unaccounted = set(), []
    for unit in _units(known):
        matched = [(known[index], found[pairs[index]]) for index in unit if index in pairs]
        lost = [known[index] for index in unit if index not in pairs and evidence.place_of(known[index]) != "untouched"]
        movers, motion = _follow(draft, matched, evidence)
        moved |= movers
        for model in lost:
            if motion and evidence.may_hide(carried := _carried_along(draft.models[model.id], motion)):
                draft.put(carried)
                moved.add(model.id)
            else:
                unaccounted.append(model)
    for name in moved:
        draft.placed.pop(name, None)
        draft.part(name)
    unaccounted = [model for model in unaccounted if not _bury(draft, model, unaccounted, evidence)]
    _set_aside(draft, board, moved)
    taken = set(pairs.values())
    admit(draft, [model for index, model in enumerate(found) if index not in taken], scan, evidence)
    for piece in scan.terrain:
        draft.terrain.setdefault(piece.id, piece)
    draft.board = draft.board.but(table=board.table.but(scan=scan.scan or board.table.scan))
    after = draft.finished()
    same_models = {model.id for model in after.table.models} == {model.id for model in known}
    return Carried(after, moved, unaccounted, bool(moved) or not same_models)


def _as_last_seen(model: Model, draft: Draft) -> Model:
    x_in, y_in = draft.placed.get(model.id, (model.x_in, model.y_in))
    return model.but(x_in=x_in, y_in=y_in)


def _units(models: Sequence[Model]) -> list[list[int]]:
    units = defaultdict(list)
    for index, model in enumerate(models):
        units[model.unit or model.id].append(index)
    return list(units.values())


def _without_ignored(found: list[Model], known: list[Model], draft: Draft, evidence: Evidence) -> list[Model]:
    """Drops what the players have taken out of play, and left standing."""
    for model in draft.those("dead_pile", "not_a_model", "reserve"):
        apart = abs(places_of(found) - complex(model.x_in, model.y_in))
        if found and apart.min() < SAME_SPOT_IN:
            there = found[int(apart.argmin())]
            is_anothers = (abs(places_of(known) - complex(there.x_in, there.y_in)) < apart.min()).any()
            is_new = evidence.is_new(there)
            is_left = is_new is False if draft.standing[model.id] == "reserve" else not is_new
            if is_left and not is_anothers and unlike([model], [there]).item() < SAME_LOOKS:
                found.remove(there)
        elif draft.standing[model.id] == "dead_pile" and evidence.is_empty(model):
            draft.put(model, "casualty")
    return found


def _follow(draft: Draft, matched: list[tuple[Model, Model]], evidence: Evidence) -> tuple[set[str], Motion | None]:
    """Updates one unit's models. Gives those that moved, and their motion if they moved as one body."""

    def has_moved(old: Model, new: Model) -> bool:
        if evidence.place_of(old) == "untouched":
            return False
        places = [(old.x_in, old.y_in), (draft.models[old.id].x_in, draft.models[old.id].y_in)]
        apart = min(math.dist(place, (new.x_in, new.y_in)) for place in places)
        is_pivoted = old.id not in draft.placed and has_turned(old, new) and evidence.is_new(new) is not False
        return apart > evidence.slack_in(old, new) or is_pivoted

    movers = [(old, new) for old, new in matched if has_moved(old, new)]
    motion = None
    if len(movers) >= 2 and len(movers) > 0.75 * len(matched):
        starts, ends = (places_of(models) for models in zip(*matched, strict=True))
        fitted = Motion.fitted(starts, ends)
        if np.quantile(abs(fitted.of(starts) - ends), 0.8) < FIT_IN:
            motion, movers = fitted, matched
    moved = {old.id for old, _ in movers}
    blocks = {new.block: draft.new_id("b") for new in {new.block: new for _, new in movers}.values() if new.block}
    for old, new in matched:
        model = draft.models[old.id]
        if old.id in moved:
            draft.put(moved_to(model, new, motion.turn_deg if motion else None).but(block=blocks.get(new.block or "")))
        elif old.id not in draft.placed and evidence.is_fresh_view:
            draft.put(measured_again(model, new))
    return moved, motion if len(movers) >= LEAST_MODELS else None


def _carried_along(model: Model, motion: Motion) -> Model:
    """Where a member of a formation must be, though it was not found there."""
    place = complex(motion.of(places_of([model]))[0])
    facing_deg = None if model.facing_deg is None else round(model.facing_deg + motion.turn_deg, 1) % 360
    x_in, y_in, error_in = round(place.real, 3), round(place.imag, 3), max(model.error_in, FIT_IN / 2)
    return model.but(x_in=x_in, y_in=y_in, facing_deg=facing_deg, error_in=error_in, block=None, doubts=("hidden",))


def _bury(draft: Draft, model: Model, missing: Sequence[Model], evidence: Evidence) -> bool:
    """A model is lost when its place is seen empty and it is nowhere else. Otherwise it is marked as hidden.

    Where only part of the mat shows, "nowhere else" means nowhere near its comrades.
    """
    is_empty = evidence.is_empty(model)
    if is_empty and (evidence.sees_all or _is_unit_in_view(draft, model, missing, evidence)):
        draft.put(draft.models[model.id], "casualty")
        return True
    if is_empty or evidence.place_of(model) == "open":
        kept = draft.models[model.id]
        draft.put(kept if model.id in draft.placed else kept.but(doubts=tuple(sorted({*kept.doubts, "hidden"}))))
    return False


def _is_unit_in_view(draft: Draft, model: Model, missing: Sequence[Model], evidence: Evidence) -> bool:
    gone = {each.id for each in missing}
    comrades = [each for each in draft.members(model.unit) if each.id not in gone]
    room = Round(diameter_mm=model.base.width_mm + 50 * COMRADES_IN)
    in_view = all(evidence.place_of(each.but(base=room)) != "unseen" for each in comrades)
    return evidence.is_fresh_view and bool(comrades) and in_view


def _set_aside(draft: Draft, before: Board, moved: set[str]) -> None:
    """A move into the dead pile is a loss."""
    old = {model.id: model for model in before.table.models}
    piled = [
        model
        for model in draft.those("playing")
        if model.id in moved and (is_in_dead_pile(model, draft) or is_set_aside(model, old[model.id], draft))
    ]
    for model in piled:
        draft.put(model, "dead_pile")
        moved.discard(model.id)
