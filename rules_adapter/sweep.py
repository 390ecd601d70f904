"""A base slid along a path without turning, and what it meets on the way."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic

from ..core.lengths import CM_PER_IN
from ..core.shapes import Shape, Tone
from . import drawing
from .geometry import Point, overlaps, path_length_in, swept, within
from .pieces import Feature, Figure
from .scene import Scene
from .traits import ModelTraits, TerrainTraits


class Sweep(Generic[ModelTraits, TerrainTraits]):
    """`stops` are the base at each point of `path`, the present one first. `legs` are the ground between them."""

    def __init__(
        self, scene: Scene[ModelTraits, Any, TerrainTraits], mover: Figure[ModelTraits], points: Sequence[Point]
    ) -> None:
        self.scene, self.mover = scene, mover
        self.path = [mover.centre, *points]
        self.length_in = path_length_in(self.path)
        self.legs = swept(mover, self.path)
        self.stops = [swept(mover, [point])[0] for point in self.path]
        self.end = self.stops[-1]
        self.pieces_near = scene.features_near(self.legs)

    def is_within(self, allowance_cm: float) -> bool:
        return within(self.length_in, allowance_cm / CM_PER_IN)

    def meets(self, piece: Feature[TerrainTraits], only_at_end: bool = False) -> bool:
        return any(overlaps(ground, piece) for ground in ([self.end] if only_at_end else self.legs))

    def bases_crossed(self) -> list[Figure[ModelTraits]]:
        """The other models that it goes over or ends on."""
        others = self.scene.figures_near(self.legs, wanted=lambda other: other.id != self.mover.id)
        return [other for other in others if self.scene.runs_over(self.mover, self.legs, other)]

    def ends_on(self, other: Figure[ModelTraits]) -> bool:
        return self.scene.runs_over(self.mover, [self.end], other)

    def words(self, allowance_cm: float) -> str:
        return f"{self.mover.id} goes {self.scene.length(self.length_in)} of the {allowance_cm:g} cm that it has"

    def shapes(self, allowance_cm: float, tone: Tone) -> Iterator[Shape]:
        yield from drawing.outlines(self.legs, filled=False, dashed=True)
        yield from drawing.parties([self.mover], [self.end])
        yield drawing.line(self.path if len(self.path) > 1 else self.path * 2, tone, arrow=True)
        yield drawing.label(self.path[-1], f"{self.scene.length(self.length_in)} of {allowance_cm:g} cm", tone)
