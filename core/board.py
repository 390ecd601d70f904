"""A game at one moment: the table that the rules read, and what must be remembered beside it."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field

from ..core.bases import Base
from ..core.records import NOT_BOOL, Record
from ..core.scoresheet import Scoresheet
from ..core.table import MAX_TERRAIN, Id, Mat, Model, Point, Side, Table, Terrain, Text

Fate: TypeAlias = Literal["casualty", "dead_pile", "reserve", "not_a_model", "missing"]
"""Why a model is not in play. One in the dead pile is a casualty that still lies on the mat. One that is missing has
left its place, and may be dead or only out of view."""
DEAD: tuple[Fate, ...] = ("casualty", "dead_pile")
MAX_LESSONS = 200


class Clock(Record):
    turn: Annotated[int, Field(ge=0, le=9999), NOT_BOOL] = Field(default=0, description="0 is deployment.")
    side: Text | None = Field(default=None, description="Whose turn it is, in games where the sides take turns.")
    phase: Text | None = None

    @property
    def label(self) -> str:
        turn = f"Turn {self.turn}" if self.turn else "Deployment"
        return ", ".join(filter(None, [turn, self.side, self.phase and self.phase.replace("_", " ")]))


class Absent(Record):
    model: Model = Field(description="Where it was last seen.")
    fate: Fate


class Tally(Record):
    """What the scans so far say of one model."""

    trust: int = Field(description="Clear sightings, less misses.")
    has_moved: bool = False
    bases: tuple[Annotated[Base, Field(discriminator="shape")], ...] = Field(
        default=(), description="As it was read in the last few clear sightings."
    )


class Lesson(Record):
    """A player's fix, which later scans apply to whatever looks like the example."""

    example: Model
    about: Literal["not_a_model", "base"]


class Board(Record):
    table: Table
    clock: Clock = Field(default_factory=Clock)
    knows_mat: bool = Field(default=True, description="False while the mat is a stand-in, until the first photo.")
    absent: tuple[Absent, ...] = ()
    zones: tuple[Terrain, ...] = Field(
        default=(), max_length=MAX_TERRAIN, description="Objectives, zones and dead piles that the rules do not read."
    )
    not_terrain: tuple[Terrain, ...] = Field(
        default=(), max_length=MAX_TERRAIN, description="Pieces that a player removed, which no scan proposes again."
    )
    placed: dict[Id, Point] = Field(
        default_factory=dict, description="For each model that a player has placed, where the camera had it."
    )
    maybe_lost: tuple[Id, ...] = Field(
        default=(), description="Models in play that may have been set aside as dead. `remove` or `accept` says which."
    )
    bases: tuple[Annotated[Base, Field(discriminator="shape")], ...] = Field(
        default=(), description="Sizes that the players have said are in play."
    )
    mat_colour: tuple[float, float, float] | None = Field(
        default=None, description="In the first photo, as RGB. Paint is compared as it would look in that light."
    )
    last_numbers: dict[str, int] = Field(
        default_factory=dict, description="By an id's prefix, the last number given out. None is given twice."
    )
    tallies: dict[Id, Tally] = Field(
        default_factory=dict,
        description="For the models that no player has corrected, which later scans may still put right.",
    )
    lessons: tuple[Lesson, ...] = Field(default=(), max_length=MAX_LESSONS)
    origin_in: Point = Field(
        default=(0.0, 0.0),
        description="The mat's near-left corner, in the first photo's frame. Later photos may move it.",
    )
    sheet: Scoresheet = Field(default_factory=Scoresheet)
    photo_clock: Clock | None = Field(default=None, description="At the last photo by hand.")

    @property
    def sides(self) -> list[str]:
        """Those of the players, and then any other that a unit is on."""
        sides = (*(player.side for player in self.sheet.players), *(unit.side for unit in self.table.units))
        return [side for side in dict.fromkeys(sides) if side]

    def reframed(self, origin_in: Point, mat: Mat, edges: tuple[Side, ...]) -> Self:
        """With everything where it is, and measured from another corner."""
        if (origin_in, mat, edges) == (self.origin_in, self.table.mat, self.table.edges):
            return self
        across, away = self.origin_in[0] - origin_in[0], self.origin_in[1] - origin_in[1]

        def point(place: tuple[float, ...]) -> Point:
            return round(place[0] + across, 4), round(place[1] + away, 4)

        def model(each: Model) -> Model:
            (x_in, y_in), eye, other = point((each.x_in, each.y_in)), each.seen_from_in, each.other_place_in
            each = each.but(other_place_in=other and (*point(other), other[2]))
            return each.but(x_in=x_in, y_in=y_in, seen_from_in=eye and (*point(eye), eye[2]))

        def ring(corners: tuple[Point, ...]) -> tuple[Point, ...]:
            return tuple(map(point, corners))

        def pieces(those: tuple[Terrain, ...]) -> tuple[Terrain, ...]:
            return tuple(
                each.but(outline_in=ring(each.outline_in), hides_in=tuple(map(ring, each.hides_in))) for each in those
            )

        table = self.table
        return self.but(
            table=table.but(
                mat=mat,
                models=tuple(map(model, table.models)),
                doubtful=tuple(map(model, table.doubtful)),
                terrain=pieces(table.terrain),
                unseen_in=tuple(map(ring, table.unseen_in)),
                scan=table.scan and table.scan.but(edges=edges),
            ),
            absent=tuple(each.but(model=model(each.model)) for each in self.absent),
            zones=pieces(self.zones),
            not_terrain=pieces(self.not_terrain),
            placed={name: point(place) for name, place in self.placed.items()},
            origin_in=origin_in,
        )

    def in_frame_of(self, other: "Board") -> Self:
        return self.reframed(other.origin_in, other.table.mat, other.table.edges)

    def unit_name(self, unit: str) -> str:
        return next((each.name for each in self.table.units if each.id == unit), None) or unit
