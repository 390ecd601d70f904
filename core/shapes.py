"""Overlay shapes, in inches on the table. An answer carries them; `overlays` draws them."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from .records import Record

Tone: TypeAlias = Literal["plain", "from", "to", "yes", "no", "doubt"]
"""What a shape means, not its colour: context, the two parties, and the three verdicts."""

Spot: TypeAlias = tuple[float, float] | tuple[float, float, float]
"""x and y, and z where it is above the mat."""


class Line(Record):
    """A run of straight segments."""

    shape: Literal["line"] = "line"
    points_in: tuple[Spot, ...]
    tone: Tone = "plain"
    dashed: bool = False
    arrow: bool = False


class Area(Record):
    """A closed outline."""

    shape: Literal["area"] = "area"
    outline_in: tuple[Spot, ...]
    holes_in: tuple[tuple[Spot, ...], ...] = ()
    tone: Tone = "plain"
    dashed: bool = False
    filled: bool = True


class Circle(Record):
    """Level with the mat."""

    shape: Literal["circle"] = "circle"
    centre_in: Spot
    radius_in: float
    tone: Tone = "plain"
    dashed: bool = False
    filled: bool = False


class Label(Record):
    shape: Literal["label"] = "label"
    at_in: Spot
    text: str
    tone: Tone = "plain"


Shape: TypeAlias = Annotated[Line | Area | Circle | Label, Field(discriminator="shape")]
