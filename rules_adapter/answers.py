"""What every answer holds, whatever the game."""

from functools import cache
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue, computed_field

from ..core.bases import Base
from ..core.refusal import Refusal, quoted
from ..core.shapes import Shape
from .clauses import Clause, Mood

Verdict: TypeAlias = Literal["yes", "no", "too_close"]

_STEPPED = object()
Stepped = Annotated[float, _STEPPED]
"""A number that moves in steps, such as a chance. Unlike a measured `float`, it can be named in `unsure`."""


class Choice(BaseModel):
    """One answer that a player can tap."""

    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)

    name: str = Field(description="Stable, unlike the label.")
    label: str = Field(description="In English and in lower case, as a clause's `text` is.")
    correction: dict[str, JsonValue] = Field(description="What to send, as it stands.")


class Guess(BaseModel):
    """Something that the table only guesses, and that a player can settle."""

    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)

    about: Literal[
        "model",
        "presence",
        "base",
        "unit",
        "kind",
        "height",
        "outline",
        "behind",
        "unseen",
        "figure_height",
        "level",
        "place",
    ] = Field(
        description="Whether it is a model, or still there; its base; whether it is part of `unit`; a piece's kind, "
        "height or outline, or what is behind it; other hidden ground; the height of a unit's figures; whether a "
        "model is up on a piece; or just where one stands that the photo shows vaguely."
    )
    subject: str = Field(description="The id of a model, a unit or a piece of terrain; or `hidden ground`.")
    unit: str | None = Field(default=None, description="The unit to which it may belong.")
    base: Base | None = Field(default=None, description="The other size that it may be.")
    height_in: float | None = Field(default=None, description="The height that is guessed.")
    choices: tuple[Choice, ...] = Field(default=(), description="The answers, where one tap can settle it.")

    def __hash__(self) -> int:
        return hash((self.about, self.subject, self.unit, self.base))

    @property
    def is_of_terrain(self) -> bool:
        return self.about in ("kind", "height", "outline")


class Answer(BaseModel):
    """Each question adds its own fields."""

    model_config = ConfigDict(
        frozen=True,
        serialize_by_alias=True,
        extra="forbid",
        defer_build=True,
        json_schema_serialization_defaults_required=True,
    )

    headline: str = Field(default="", description="The answer in a few words, with whatever in them is in doubt.")
    mood: Mood = Field(default="plain", description="Whether the headline is good news for whoever asks.")
    clauses: tuple[tuple[Clause, ...], ...] = Field(
        default=(), description="The headline's parts, to translate. Each is a list of alternatives."
    )
    why: str = Field(description="One sentence, with the figure measured and the rule applied.")
    overlay: tuple[Shape, ...] = Field(default=(), description="The shapes that show it, in inches.")
    unsure: dict[str, list[JsonValue]] = Field(
        default_factory=dict, description="Each field that the errors could change, with the values it might have."
    )
    margin_in: float | None = Field(
        default=None, description="How far the positions are from changing the answer. Given when errors might."
    )
    guesses: tuple[Guess, ...] = Field(
        default=(), description="Those that would change the answer if wrong, in the order in which to ask."
    )
    readings: tuple[str, ...] = Field(default=(), description="Where the answer rests on our reading, not the book.")
    warnings: tuple[str, ...] = Field(
        default=(), description="What the table holds that this game does not know, or that terrain was not sought."
    )

    @computed_field(description="The subjects of the `guesses`.")  # type: ignore[prop-decorator]
    @property
    def check(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(guess.subject for guess in self.guesses))


class Ruling(Answer):
    """An answer of yes or no."""

    verdict: Verdict = Field(description="`too_close` when the errors or a wrong guess could change it.")
    likeliest: Literal["yes", "no"] | None = Field(
        default=None, description="With `too_close`, the verdict as measured."
    )


class CohesionRuling(Ruling):
    counted: int = Field(description="How many models were taken to be the unit.")


class SightRuling(Ruling):
    past: list[str] = Field(
        default_factory=list, description="The terrain that stands between the two, whether or not it blocks."
    )


class MetricDistance(Answer):
    """For the games that measure in centimetres."""

    distance_in: float = Field(description="The distance measured.")
    distance_cm: float = Field(description="The same, in centimetres.")


def yes_if(holds: object) -> Literal["yes", "no"]:
    """A verdict, which is also the tone of the shapes that show it."""
    return "yes" if holds else "no"


@cache
def decided_fields(kind: type[Answer]) -> dict[str, str]:
    """The fields that an error either changes or does not, unlike measurements: each JSON name, with its attribute."""
    return {
        field.serialization_alias or name: name
        for name, field in kind.model_fields.items()
        if name not in (*Answer.model_fields, "likeliest", "counted", "past")
        and (_STEPPED in field.metadata or not _is_measured(field.annotation))
    }


def is_counted(kind: type[Answer], attribute: str) -> bool:
    """Whether a field can be any whole number, and not only those that a `Literal` lists."""
    annotation = kind.model_fields[attribute].annotation
    return int in (annotation, *get_args(annotation))


def _is_measured(annotation: Any) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return any(_is_measured(field.annotation) for field in annotation.model_fields.values())
    parts = get_args(annotation)
    return annotation is float or (_STEPPED not in parts and any(map(_is_measured, parts)))


class MissingArgument(Refusal):
    """The question, as far as it is given, needs one of `arguments` too."""

    def __init__(self, reason: str, *arguments: str) -> None:
        super().__init__(reason)
        self.arguments = arguments


class MissingFact(Refusal):
    """The question cannot be answered until the player gives `fact`, a field or a trait, for the id `subject`."""

    code = "missing_fact"

    def __init__(self, subject: str, fact: str, advice: str = "") -> None:
        super().__init__(f"This needs the `{fact}` of {quoted(subject)}. {advice}".strip())
        self.subject, self.fact = subject, fact
