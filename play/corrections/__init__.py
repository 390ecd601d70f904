"""What players can put right. Each correction names only what it changes, so two made at once both hold."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args

from pydantic import Field

from ...core.board import Board
from ...core.draft import Draft
from ...core.records import checked
from ...core.refusal import Refusal, did_you_mean, quoted
from ...rules_adapter import find_game
from .armies import BringArmy, Claim
from .change import Change
from .identity import SameAs
from .layouts import FitLayout
from .models import Accept, AddModel, Contact, EditModels, Face, Move, Place, Remove, Restore, Swap, Trace
from .pieces import JoinTerrain, MakeModel, SplitTerrain
from .scoring import DescribeGame, SetPlayer, SetResult, SetScore
from .table import ClearUnseen, PutTerrain, RemoveTerrain, SetGame
from .teaching import AddFound, Teach, TellArmies
from .units import EditUnit, MakeUnit, Regiment

Correction: TypeAlias = Annotated[
    AddModel
    | AddFound
    | Accept
    | Remove
    | Restore
    | Move
    | Place
    | Trace
    | Face
    | Swap
    | EditModels
    | Contact
    | MakeUnit
    | EditUnit
    | Regiment
    | Teach
    | TellArmies
    | BringArmy
    | Claim
    | PutTerrain
    | RemoveTerrain
    | SplitTerrain
    | JoinTerrain
    | MakeModel
    | FitLayout
    | ClearUnseen
    | SetGame
    | SameAs
    | DescribeGame
    | SetPlayer
    | SetScore
    | SetResult,
    Field(discriminator="do"),
]
CORRECTIONS: dict[str, type[Change]] = {
    kind.model_fields["do"].default: kind for kind in get_args(get_args(Correction)[0])
}


def read_correction(given: Change | Mapping[str, Any]) -> Change:
    if isinstance(given, Change):
        return given
    if not isinstance(given, Mapping) or not isinstance(name := given.get("do"), str):
        raise Refusal('A correction is an object with a "do", like {"do": "swap", "models": ["m1", "m2"]}.')
    if name not in CORRECTIONS:
        hint = did_you_mean(name, CORRECTIONS) or f" There are {', '.join(CORRECTIONS)}."
        raise Refusal(f"There is no correction {quoted(name)}.{hint}")
    return checked(CORRECTIONS[name], dict(given), f"The correction {quoted(name)}")


class Corrected(NamedTuple):
    board: Board
    text: str
    created: list[str]
    """The ids that were given out."""


def corrected(board: Board, changes: Sequence[Change]) -> Corrected:
    """Refuses them all if one cannot be made, or if the game's rules could not read the table."""
    draft = Draft(board)
    text = " ".join(change.apply(draft) for change in changes)
    after = draft.finished()
    find_game(after.table.game).check(after.table)
    return Corrected(after, text, draft.created)
