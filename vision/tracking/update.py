"""The last of the three steps: brings a board up to date with a scan of a later moment."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.bases import Round
from ...core.board import DEAD, Board
from ...core.draft import Draft
from ...core.table import NO_SIGHTLINE, Model, Table
from ..appearance import is_beside, is_clear_sight_of, overlaps, places_of, radius_in, relit, unlike, with_doubt
from ..lessons import taught
from ..levels import seen_in
from ..sightlines import apart_in, base_at, placed_at
from ..terrain.standing import with_terrain
from ..top_view import TopView
from .arrivals import ALIKE, COMRADES_IN, admit, is_in_dead_pile, is_set_aside, is_with_the_dead, may_have_gone_to
from .confirmation import Confirmation
from .evidence import LEAST_MOVE_IN, Evidence
from .fronts import reopen_fronts
from .fusion import SAME_SPOT_IN, fuse
from .hypotheses import cheapest_pairs
from .matching import match_bodies
from .movement import Movement
from .still import Pair, still_pairs
from .terrain import still_unseen, with_terrain_of
from .visibility import mark_unseen

MOST_UNLIKE = 5.0
BLACK_LEVEL = 8
FEW = 2


@dataclass(frozen=True)
class Update:
    before: Board
    """The earlier board, with each doubtful model that has now proved itself by moving in play where it stood."""
    board: Board
    moved: set[str]
    unaccounted: list[Model]
    """Those that were not found, and cannot be called lost."""
    differs: bool
    """Whether anything has moved, come or gone."""
    overlooked: Sequence[str]
    """Ids that have come into play without arriving."""
    remarks: Sequence[str]
    """On what earlier scans had wrong, and on fronts that are guesses again."""
    sightings: Mapping[str, Model]
    """By id: what the scan found of each known model."""


def update(board: Board, scan: Table, evidence: Evidence, is_game: bool = True) -> Update:
    """Every id, name, front and trait goes with the model that it belongs to. The scan is in the board's frame.

    Only in a game is what the photo does not show marked as such.
    """
    board = with_terrain_of(board, scan)
    if shot := evidence.shot:
        board = board.but(mat_colour=board.mat_colour or shot.top.mat_colour)
        scan = _comparable(scan, board, shot.top)
    draft, scan = Draft(board), taught(scan, board)
    confirmation = Confirmation(draft, evidence)
    known = [draft.last_seen(model.id) for model in (*draft.those("playing"), *confirmation.on_trial())]
    known += [with_doubt(model, "hidden") for model in draft.those("missing")]
    found = _without_ignored([*scan.models, *scan.doubtful], known, draft, evidence)
    if evidence.is_fresh_view or any(model.z_in for model in known):
        known, found = _levelled(known, found, draft)
    movements = _movements(known, found, evidence)
    still_missing = _with_the_missing(draft, movements)
    _move(draft, movements, found, evidence, confirmation)
    moved = {name for movement in movements for name in movement.moved}
    turned_up = {each.model.id for each in board.absent if each.fate == "missing"} & {*_ids(draft.those("playing"))}
    for name in moved:
        draft.placed.pop(name, None)
        draft.part(name)
    for movement in movements:
        confirmation.count(movement)
    reopened = dict.fromkeys(name for movement in movements for name in reopen_fronts(draft, movement, evidence))
    missing, clear = [model for movement in movements for model in movement.missing], _clearly_seen(movements)
    faint = [model for model in _unclaimed(found, movements) if "faint" in model.doubts and evidence.is_fresh_view]
    unaccounted = [each for each in missing if not _bury(draft, each, missing, clear, faint, evidence, confirmation)]
    if evidence.is_by_hand:
        _give_up(draft, board, unaccounted, movements, evidence, confirmation)
    for model in still_missing if evidence.is_fresh_view else ():
        is_nowhere = evidence.sees_all or _is_unit_in_view(draft, model, missing, evidence)
        if is_nowhere and not may_have_gone_to(model, faint, draft, evidence):
            draft.put(model, "casualty")
    confirmation.judge()
    moved &= {model.id for model in board.table.models} & {model.id for model in draft.those("playing")}
    _set_aside(draft, board, moved)
    admit(draft, _unclaimed(found, movements), scan, evidence, confirmation, movements)
    buried = {model.id for model in missing} - {model.id for model in unaccounted}
    moved |= buried & {model.id for model in draft.those("playing")}  # it has turned up, far away
    moved |= turned_up & {*_ids(draft.those("playing"))}
    sightings = {old.id: new for movement in movements for old, new in movement.pairs}
    if is_game and evidence.is_by_hand:
        mark_unseen(draft, evidence, sightings.keys(), moved)
    was_sought = any(each.scan and each.scan.sought_terrain for each in (scan, board.table))
    report = scan.scan.but(sought_terrain=was_sought) if scan.scan else board.table.scan
    unseen_in = still_unseen(board.table, scan, shot.calibration.camera if shot else None)
    draft.board = draft.board.but(table=board.table.but(scan=report, unseen_in=unseen_in))
    after = confirmation.finished()
    before = _with_origins(board, after, evidence)
    old, new = ({model.id for model in each.table.models} for each in (before, after))
    moved |= old - {model.id for model in board.table.models}
    stood = {each.id for each in after.table.models if each.id in confirmation.overlooked and not evidence.is_new(each)}
    came_or_went = (new - old - stood) | (old & {each.model.id for each in after.absent})
    after = after.but(table=seen_in(after.table, shot)) if shot else after
    differs = bool(moved or came_or_went or _dead(after) - _dead(board))
    overlooked = [name for name in confirmation.overlooked if name not in old]
    remarks = confirmation.remarks() + [f"Check the front of {draft.title(reopened)}."] * bool(reopened)
    return Update(before, after, moved, unaccounted, differs, overlooked, remarks, sightings)


def _ids(models: Sequence[Model]) -> list[str]:
    return [model.id for model in models]


def _dead(board: Board) -> set[str]:
    return {each.model.id for each in board.absent if each.fate in DEAD}


def _with_the_missing(draft: Draft, movements: Sequence[Movement]) -> list[Model]:
    """Those that are found again are back in play. Gives the others, of which their old places say nothing."""
    for movement in movements:
        for old, _ in movement.pairs:
            if draft.standing[old.id] == "missing":
                draft.put(draft.models[old.id], "playing")
        movement.missing = [model for model in movement.missing if draft.standing[model.id] != "missing"]
    return draft.those("missing")


def _with_origins(board: Board, after: Board, evidence: Evidence) -> Board:
    """A newcomer that looks like a doubtful model whose place has changed has come from there."""
    known = {model.id for model in (*board.table.models, *(each.model for each in board.absent))}
    come = [model for model in after.table.models if model.id not in known and evidence.is_new(model)]
    left = [model for model in board.table.doubtful if not overlaps(model, after.table.doubtful)]
    gone = [each for each in left if evidence.place_of(each) == "open" and evidence.is_new(each)]
    if not (come and gone):
        return board
    draft = Draft(board)
    draft.units = {unit.id: unit for unit in after.table.units} | draft.units
    for row, column in cheapest_pairs(unlike(gone, come), ALIKE):
        draft.forget(gone[row].id)
        draft.put(gone[row].but(id=come[column].id, unit=come[column].unit), "playing")
    return draft.finished()


def refined(board: Board, models: Sequence[Model], scan: Table) -> Board:
    """Makes the places of those models more exact, from a cleaner picture of the same still table."""
    draft = Draft(board)
    allowed = abs(places_of(models)[:, None] - places_of(scan.models)) < 1.5 * LEAST_MOVE_IN
    for pair in still_pairs(models, scan.models, allowed):
        if draft.models.get(pair.ours.id) == pair.ours and pair.ours.id not in draft.placed:
            draft.put(fuse(pair.ours, pair.theirs, is_independent=False))
    return draft.finished().but(tallies=board.tallies)


def light_gains(mat_colour: Sequence[float], top: TopView) -> list[float]:
    """For each channel: what gives the view's mat that colour."""
    return list(map(float, np.add(mat_colour, BLACK_LEVEL) / np.add(top.mat_colour, BLACK_LEVEL)))


def _comparable(scan: Table, board: Board, top: TopView) -> Table:
    """Standing on the board's terrain, and with its paint as it would look in the first photo's light."""
    if scan.terrain != board.table.terrain:
        scan = with_terrain(scan, board.table.terrain, board.bases)
    gains = light_gains(board.mat_colour or top.mat_colour, top)
    models, doubtful = (tuple(relit(model, gains) for model in each) for each in (scan.models, scan.doubtful))
    return scan.but(models=models, doubtful=doubtful)


def _levelled(known: list[Model], found: list[Model], draft: Draft) -> tuple[list[Model], list[Model]]:
    """One photo cannot see a height. A base on the line of sight to a model known to be raised is that model's.

    Two lines of sight may cross by chance, since models move. So a new height is believed only from a view so much
    nearer that the base also looks larger.
    """
    ours, theirs = {model.id: model for model in known}, {model.id: model for model in found}
    for pair in still_pairs(known, found):
        old, new = (placed_at(model, pair.z_in) for model in (pair.ours, pair.theirs))
        if not pair.z_in or not new.seen_from_in or apart_in(old, new) > SAME_SPOT_IN + old.error_in:
            continue
        if pair.z_in == pair.ours.z_in:
            theirs[new.id] = new
        elif old.seen_from_in and old.id not in draft.placed and _looks_larger(pair):
            ours[old.id] = old.but(base=base_at(pair.ours, pair.z_in, draft.board.bases), **NO_SIGHTLINE)
            theirs[new.id] = new.but(base=ours[old.id].base)
            draft.put(ours[old.id])
    return list(ours.values()), list(theirs.values())


def _looks_larger(pair: Pair) -> bool:
    """Whether it does in the later photo, and should at that height."""
    old, new = (1 - pair.z_in / (model.seen_from_in or (0, 0, math.inf))[2] for model in (pair.ours, pair.theirs))
    return old > 1.05 * new and radius_in(pair.theirs) > radius_in(pair.ours)


def _movements(known: Sequence[Model], found: Sequence[Model], evidence: Evidence) -> list[Movement]:
    return [
        Movement(
            [(known[old], found[new]) for old, new in body.pairs.items()],
            [known[index] for index in body.missing if evidence.place_of(known[index]) != "untouched"],
        )
        for body in match_bodies(known, found, evidence)
    ]


def _move(
    draft: Draft, movements: list[Movement], found: Sequence[Model], evidence: Evidence, confirmation: Confirmation
) -> None:
    """Those that are missing from a body that has moved get a movement of their own, since they may have parted."""
    for movement in movements:
        movement.search(_unclaimed(found, movements), evidence)
    clear = _clearly_seen(movements)
    for movement in movements:  # it grows
        movement.apply(draft, evidence)
        movement.carry(draft, evidence, clear, confirmation.may_be_scenery)
        if movement.pairs and movement.moved and movement.missing:
            movements.append(rest := Movement([], movement.missing))
            movement.missing = []
            rest.search(_unclaimed(found, movements), evidence)


def _clearly_seen(movements: Sequence[Movement]) -> list[Model]:
    return [new for movement in movements for old, new in movement.pairs if is_clear_sight_of(new, old)]


def _unclaimed(found: Sequence[Model], movements: Sequence[Movement]) -> list[Model]:
    claimed = {new.id for movement in movements for _, new in movement.pairs}
    return [model for model in found if model.id not in claimed]


def _without_ignored(found: list[Model], known: list[Model], draft: Draft, evidence: Evidence) -> list[Model]:
    """Drops what the players have taken out of play, and left standing."""
    for model in draft.those("dead_pile", "not_a_model", "reserve"):
        apart = abs(places_of(found) - complex(model.x_in, model.y_in))
        if found and apart.min() < SAME_SPOT_IN:
            there = found[int(apart.argmin())]
            is_anothers = (abs(places_of(known) - complex(there.x_in, there.y_in)) < apart.min()).any()
            is_new = evidence.is_new(there)
            is_left = is_new is False if draft.standing[model.id] == "reserve" else not is_new
            if is_left and not is_anothers and unlike([model], [there]).item() < MOST_UNLIKE:
                found.remove(there)
        elif draft.standing[model.id] == "dead_pile" and evidence.is_empty(model):
            draft.put(model, "casualty")
    return found


def _bury(
    draft: Draft,
    model: Model,
    missing: Sequence[Model],
    clear: Sequence[Model],
    faint: Sequence[Model],
    evidence: Evidence,
    confirmation: Confirmation,
) -> bool:
    """A model is lost when its place is seen empty and it is nowhere else. If it may be elsewhere, it is missing.
    One whose place is not seen empty is marked as hidden.

    Where only part of the mat shows, "nowhere else" means nowhere near its comrades.
    """
    is_empty = evidence.is_surely_empty(model) or (evidence.is_empty(model) and overlaps(model, clear))
    is_nowhere = evidence.sees_all or _is_unit_in_view(draft, model, missing, evidence)
    if is_empty and is_nowhere and not may_have_gone_to(model, faint, draft, evidence):
        if confirmation.was_never_sure(model):
            confirmation.forget(model)
        else:
            draft.put(draft.models[model.id], "casualty")
        return True
    if is_empty and evidence.is_by_hand:
        if confirmation.was_never_sure(model):
            confirmation.forget(model)
        else:
            draft.put(draft.models[model.id], "missing")
        return True
    if is_empty or evidence.place_of(model) == "open":
        kept = draft.models[model.id]
        draft.put(kept if model.id in draft.placed else with_doubt(kept, "hidden"))
    return False


def _give_up(
    draft: Draft,
    before: Board,
    unaccounted: Sequence[Model],
    movements: Sequence[Movement],
    evidence: Evidence,
    confirmation: Confirmation,
) -> None:
    """Something stands at their places or in front, or the photo cuts them off.

    One is missing if most of its unit has gone from there, if none of it shows, or if the last photo missed it too.
    """
    still = [old for movement in movements for old, _ in movement.pairs if old.id not in movement.moved]
    gone = {name for movement in movements for name in movement.moved} | {*_ids(draft.those("missing", *DEAD))}
    unseen = {model.id for model in unaccounted if evidence.place_of(model) == "open"}
    for model in unaccounted:
        is_open = evidence.place_of(model) == "open"
        is_bare = not is_open and evidence.is_bare_at_the_border(model)
        if is_bare is None or draft.standing[model.id] != "playing" or model.id in draft.placed:
            continue
        unit = [each for each in before.table.models if (each.unit or each.id) == (model.unit or model.id)]
        comrades = [each for each in still if each.unit and each.unit == model.unit]
        if not is_bare and is_beside(model, comrades, COMRADES_IN):
            continue
        is_all_unseen = len(unit) > FEW and all(each.id in gone or each.id in unseen for each in unit)
        if is_open and len(unit) <= FEW and confirmation.was_seen_once(model):
            confirmation.withdraw(model)
        elif (
            is_bare
            or is_all_unseen
            or "hidden" in model.doubts
            or sum(each.id in gone for each in unit) >= len(unit) / 2
        ):
            draft.put(draft.models[model.id], "missing")


def _is_unit_in_view(draft: Draft, model: Model, missing: Sequence[Model], evidence: Evidence) -> bool:
    gone = {each.id for each in missing}
    comrades = [each for each in draft.members(model.unit) if each.id not in gone]
    room = Round(diameter_mm=model.base.width_mm + 50 * COMRADES_IN)
    in_view = all(evidence.place_of(each.but(base=room)) != "unseen" for each in comrades)
    return evidence.is_fresh_view and bool(comrades) and in_view


def _set_aside(draft: Draft, before: Board, moved: set[str]) -> None:
    """A move into the dead pile is a loss. Of one that only may be, the players are asked."""
    old = {model.id: model for model in before.table.models}
    movers = [model for model in draft.those("playing") if model.id in moved]
    aside = [model for model in movers if is_set_aside(model, old[model.id], draft, moved)]
    piled = [
        each for each in movers if is_in_dead_pile(each, draft) or (each in aside and is_with_the_dead(each, draft))
    ]
    draft.maybe_lost = (draft.maybe_lost - moved) | {model.id for model in aside}
    for model in piled:
        draft.put(model, "dead_pile")
        moved.discard(model.id)
