"""The question that every game answers in its own way: what ground can a model see?"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field

from . import drawing
from .answers import Answer
from .geometry import Region
from .geometry.areas import seen_area
from .pieces import Figure
from .questions import ModelId, Question
from .scene import Scene


class Outlook(NamedTuple):
    """What a game's rules make of one model's sight."""

    rule: str
    """Ends the sentence of `why`: what was taken to block, and the book's heading."""
    obstacles: Sequence[Region]
    eye: Region | None = None
    """The part of the model that looks, if not its whole base."""
    bounds: Region | None = None
    """The ground that it could see with nothing in the way, if not the whole mat."""
    readings: tuple[str, ...] = ()


class ViewAnswer(Answer):
    share: float = Field(description="The share of the mat that is in view, from 0 to 1.")


class View(Question):
    """The whole area that a model sees, as an overlay. It is a guide: `sight` rules on a given target."""

    ask: Literal["view"] = "view"
    from_: ModelId = Field(alias="from")

    @abstractmethod
    def outlook(self, scene: Any, viewer: Figure[Any]) -> Outlook: ...

    def answer(self, scene: Scene[Any, Any, Any]) -> ViewAnswer:
        viewer = scene.figure(self.from_)
        outlook = self.outlook(scene, viewer)
        obstacles = [obstacle for obstacle in outlook.obstacles if obstacle is not viewer]
        seen = seen_area(outlook.eye or viewer, obstacles, [scene.mat, outlook.bounds or scene.mat])
        share = sum(patch.area for patch in seen) / scene.mat.signed_area
        return ViewAnswer(
            share=share,
            why=f"{viewer.id} sees {share:.0%} of the mat, {outlook.rule}.",
            readings=outlook.readings,
            overlay=(*drawing.areas(seen, "yes"), *drawing.parties([viewer])),
        )
