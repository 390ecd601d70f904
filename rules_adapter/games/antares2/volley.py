"""One unit looking at another: who shoots, who is seen, and with what effect."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from ....core.refusal import Refusal, quoted
from ....core.table import Point
from ...geometry import Gap, Region, gap, nearest
from ...geometry.gaps import least_gap_in
from ...questions import MAX_LIST, Between, PartyId
from . import lines
from .crowd import Ends
from .models import Part, fighters, footprint, front, is_crew, members, troopers
from .traits import Battle, Model

Penalty: TypeAlias = Literal[0, -2]


class Looking(Between):
    """The arguments of every question that needs sight."""

    weapon: Literal["team", "personal"] | None = Field(
        default=None, description="`team` fires the unit's gun, and is the default for a weapon team that has one."
    )
    mount_in: Point | None = Field(
        default=None, description="Where the gun is, forward and left of the shooter's centre, in place of its trait."
    )
    overhead: bool = Field(default=False, description="Overhead fire: a gun's crew look for it, and none indoors.")
    blast: bool = Field(default=False, description="A blast weapon, which ignores cover and may hit any target.")
    ignore: tuple[PartyId, ...] = Field(
        default=(), max_length=MAX_LIST, description="Models or units that block nothing."
    )

    @model_validator(mode="after")
    def _has_two_parties(self) -> Self:
        if self.from_ == self.to:
            raise ValueError(f"from and to are both {quoted(self.to)}.")
        return self


class Mount(Region):
    """The point on a model from which its gun fires."""

    def __init__(self, model: Model, offset_in: Point) -> None:
        self.id = model.id
        super().__init__((front(model).point(*offset_in) if any(offset_in) else model.centre,))


def is_majority(votes: Iterable[bool], most: int) -> bool:
    """Whether more than half are true. It reads only as many as it needs, of the `most` that there can be."""
    lead = 0
    for vote in votes:
        lead, most = lead + (1 if vote else -1), most - 1
        if lead > most or lead <= -most:
            break
    return lead > 0


class Volley:
    """[Qui peut Tirer ? p.18; Tir en Cloche p.24]"""

    def __init__(self, scene: Battle, asked: Looking) -> None:
        self.scene, self.asked = scene, asked
        self.firing_party, self.target_party = members(scene, asked.from_), members(scene, asked.to)
        self.guns = self._guns()
        self.crew = [model for model in self.firing_party if self.guns and is_crew(scene, model)]
        self.armed = self.guns or (self.firing_party if scene.is_model(asked.from_) else troopers(self.firing_party))
        self.mounts = {
            model: Mount(model, offset_in)
            for model in self.firing_party
            if (offset_in := (asked.mount_in if model in self.armed else None) or model.traits.mount_in)
        }
        for name in asked.ignore:
            scene.measured.party(name)  # refuses an id that the table lacks
        models = self.firing_party + self.target_party
        self.field = lines.Field(scene, models, self.mounts.values(), frozenset(asked.ignore))
        self.shooters = self._unless_indoors(self.crew if self.guns and asked.overhead else self.armed)
        self.targets = self._unless_indoors(fighters(self.target_party))
        self._lines: dict[tuple[Model, Model], lines.Line] = {}
        self._once_open = scene.measured.remember("once open", set[Ends])

    def _guns(self) -> list[Model]:
        """The team weapons that fire, if that is what the unit fires."""
        if self.scene.is_model(self.asked.from_) or self.asked.weapon == "personal":
            return []
        guns = [model for model in self.firing_party if model.traits.role == "weapon"]
        if self.asked.weapon == "team" and not guns:
            raise Refusal(f'{quoted(self.asked.from_)} has no gun to fire. Give one of its models the role "weapon".')
        return guns if self.asked.weapon or self.scene.squad(self.asked.from_).traits.type == "weapon_team" else []

    def _unless_indoors(self, models: list[Model]) -> list[Model]:
        return [model for model in models if not (self.asked.overhead and self.field.stances[model].indoors)]

    def line(self, shooter: Model, target: Model) -> lines.Line:
        if (line := self._lines.get((shooter, target))) is None:
            mount, looking, looked_at = (
                self.mounts.get(shooter),
                self.field.stances[shooter],
                self.field.stances[target],
            )
            line = self._lines[shooter, target] = self.field.line(looking, (mount or shooter).centre, looked_at)
            if mount and self.scene.unit_traits(shooter).type == "drone":
                line.twin = self.field.line(looking, shooter.centre, looked_at)
        return line

    def open_line(self, shooters: Sequence[Model], targets: Sequence[Model]) -> lines.Line | None:
        """Any one. Those that were open in an earlier trial of the errors are tried first."""
        pairs = list(product(shooters, targets))
        for shooter, target in [(a, b) for a, b in pairs if (a.id, b.id) in self._once_open] + pairs:
            if shooter is not target and (line := self.line(shooter, target)).is_open:
                self._once_open.add((shooter.id, target.id))
                return line
        return None

    @cached_property
    def lacks_crew(self) -> bool:
        """A gun fires directly only if one of its crew sees a target too."""
        return bool(self.guns) and not self.asked.overhead and not self.open_line(self.crew, self.targets)

    @cached_property
    def is_sighted(self) -> bool:
        return not self.lacks_crew and self.open_line(self.shooters, self.targets) is not None

    @cached_property
    def seeing(self) -> list[Model]:
        return [] if self.lacks_crew else [each for each in self.shooters if self.open_line([each], self.targets)]

    @cached_property
    def seen(self) -> list[Model]:
        return [target for target in self.targets if self.open_line(self.seeing, [target])]

    def is_hindered(self, shooter: Model) -> bool:
        """[Modificateurs du Jet pour Toucher p.21]"""
        tried = (self.line(shooter, target) for target in self.targets)
        return is_majority((line.screens.is_screened for line in tried if not line.is_stopped), len(self.targets))

    @property
    def penalty(self) -> Penalty:
        return -2 if is_majority(map(self.is_hindered, self.seeing), len(self.seeing)) else 0

    @property
    def hittable(self) -> list[Model]:
        """[Allocation des Touches p.22; Explosions p.24]"""
        return [
            target
            for target in self.targets
            if any(self.asked.blast or not self.line(shooter, target).is_stopped for shooter in self.seeing)
        ]

    def shortest(self, *, ignoring_sight: bool) -> Gap[Part | Mount, Part]:
        """The one distance that serves the whole unit. [Portée et Mode de Tir p.20]"""
        if ignoring_sight or not self.is_sighted:
            firing = self.guns or self.shooters or self.armed or self.firing_party
            targets = self.targets or fighters(self.target_party) or self.target_party
            return nearest(self._muzzles(firing), footprint(*targets))
        if self.guns and self.asked.overhead:
            return nearest(self._muzzles(self.guns), footprint(*self.seen))
        pairs = product(self._muzzles(self.shooters), footprint(*self.targets))
        found: list[Gap[Part | Mount, Part]] = []
        for muzzle, part in sorted(pairs, key=lambda pair: least_gap_in(*pair)):
            if any(least_gap_in(muzzle, part) >= each.length_in for each in found):
                break
            if self.open_line([self.scene.figure(muzzle.id)], [self.scene.figure(part.id)]):
                found.append(gap(muzzle, part))
        return min(found, key=lambda each: each.length_in)

    def _muzzles(self, models: Iterable[Model]) -> Iterator[Part | Mount]:
        for model in models:
            yield from [self.mounts[model]] if model in self.mounts else footprint(model)
