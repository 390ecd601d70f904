"""A game: its name, its measures, and the types that declare what can be asked of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..core.lengths import CM_PER_IN
from ..core.records import checked
from ..core.refusal import Refusal, did_you_mean, quoted
from ..core.table import Table
from .layout import layout_of
from .pieces import Squad
from .questions import Question
from .scene import Scene
from .traits import Traits


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    id: str
    title: str
    length_unit: Literal["in", "cm"] = "in"
    mat_in: tuple[float, float] | None = None
    """The usual mat's width and depth, if the game has one."""
    phases: tuple[str, ...] = ()
    """The phases of a turn, in order."""
    question_types: tuple[type[Question], ...]
    model_traits: type[Traits] = Traits
    """Set on a unit, these are the defaults for its models."""
    unit_traits: type[Traits] = Traits
    terrain_traits: type[Traits] = Traits
    """Its defaults are those of a kind that `terrain_kinds` lacks."""
    terrain_kinds: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The traits that each kind has, unless a piece says otherwise."""
    any_terrain_kind: bool = False
    """Whether a kind that is not listed is ordinary, and so gets no warning."""
    longest_move: Callable[[Squad[Any, Any]], float | None] | None = None

    @cached_property
    def questions(self) -> Mapping[str, type[Question]]:
        """By the name that `ask` gives. Each has an `answer_type()`."""
        return {kind.name(): kind for kind in self.question_types}

    def read_question(self, question: object) -> Question:
        if not isinstance(question, Mapping) or not isinstance(name := question.get("ask"), str):
            raise Refusal('A question is an object with an "ask", like {"ask": "distance", "from": "a1", "to": "b1"}.')
        if name not in self.questions:
            hint = did_you_mean(name, self.questions) or f" It answers {', '.join(self.questions)}."
            raise Refusal(f"{self.title} has no question {quoted(name)}.{hint}")
        return checked(self.questions[name], dict(question), f"The question {quoted(name)}")

    def check(self, table: Table) -> tuple[str, ...]:
        """Refuses a table with a misspelt or ill-typed trait, and returns the warnings that its answers will carry."""
        return layout_of(table, self).warnings

    def longest_move_in(self, table: Table, unit: str) -> float | None:
        """The furthest that the rules could let a model of the unit go in one move; None if there is no telling."""
        squad = Scene[Any, Any, Any](layout_of(table, self)).squad(unit)
        return self.longest_move(squad) if self.longest_move else None

    def length(self, length_in: float) -> str:
        """For a sentence, in the game's own unit: `7.22 in`, `30 cm`."""
        value = length_in * CM_PER_IN if self.length_unit == "cm" else length_in
        return f"{round(value, 2) + 0:g} {self.length_unit}"
