"""What the players say about their models, and what follows from it for a unit."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, StrictBool

from ....core.records import NOT_BOOL
from ....core.table import Length
from ...answers import MissingFact
from ...pieces import Feature, Figure
from ...scene import Scene
from ...traits import Traits
from .limits import most

Height: TypeAlias = Literal["standard", "large", "gigantic"]
Type: TypeAlias = Literal["infantry", "beast", "cavalry", "construct"]
Rate: TypeAlias = Literal["advance_in", "march_in"]

STATURE: dict[Height, int] = {"standard": 1, "large": 2, "gigantic": 3}
_GIGANTIC_LEVEL = 4


class ModelTraits(Traits):
    height: Height = Field(default="standard", description="Its Height. Gigantic implies `towering_presence`.")
    type: Type = Field(
        default="infantry",
        description="Beasts and cavalry have `swiftstride`, cavalry is `tall`, and a construct is a `chariot`.",
    )
    advance_in: Length | None = Field(default=None, description="Its Advance.")
    march_in: Length | None = Field(default=None, description="Its March.")
    fly: tuple[Length, Length] | None = Field(default=None, description="Its flying Advance and March.")
    commanding_presence: StrictBool | Length = Field(
        default=False, description="The general: true for 12 in, or another basic range."
    )
    rally_around_the_flag: StrictBool | Length = Field(
        default=False, description="The battle standard: true for 12 in, or another basic range."
    )
    hard_target: Annotated[int, Field(ge=0, le=10), NOT_BOOL] = Field(default=0, description="The X of Hard Target.")
    mounted: bool | None = Field(default=None, description="Not on foot. Unless given, true for cavalry only.")
    tall: bool = Field(default=False, description="Sees and blocks as one level above its Height.")
    towering_presence: bool = Field(default=False, description="Implies `tall`, and adds 6 in to its auras.")
    swiftstride: bool = Field(default=False, description="Charges with a third die, and drops the lowest.")
    chariot: bool = Field(default=False, description="Rolls one more die in dangerous terrain.")
    skirmisher: bool = Field(default=False, description="Stands 12.5 mm from its neighbours, and never blocks sight.")
    light_troops: bool = Field(default=False, description="Reforms freely as it moves, and has no full ranks.")
    character: bool = Field(default=False, description="Stands forward, and may charge out of its unit.")
    champion: bool = Field(default=False, description="Stands forward, and makes a charge roll at least 4.")
    musician: bool = Field(default=False, description="Hinders enemy march tests, and allows a swift reform.")
    deafening_clamour: bool = Field(default=False, description="A musician that forces march tests at 18 in.")
    stand_behind: bool = Field(default=False, description="Need not stand forward.")
    war_machine: bool = Field(default=False, description="Never marches, charges, or stands and shoots.")
    war_platform: bool = Field(default=False, description="Is left out of the order of Marching Columns.")
    scoring: bool = Field(default=False, description="Makes its unit count for objectives.")
    fearless: bool = Field(default=False, description="A unit mostly of these passes panic tests unrolled.")
    insignificant: bool = Field(default=False, description="A unit wholly of these panics only its like.")
    strider: bool = Field(default=False, description="Passes dangerous terrain unrolled.")
    ghost_step: bool = Field(default=False, description="Moves through any terrain, and passes it unrolled.")
    fleeing: bool = Field(default=False, description="It is fleeing.")
    engaged: bool = Field(default=False, description="It is in combat, or was earlier in this player turn.")
    shaken: bool = Field(default=False, description="It is shaken.")
    moved: bool = Field(default=False, description="It has moved this turn.", json_schema_extra={"x-lasts": "turn"})
    marched: bool = Field(
        default=False, description="It has marched this turn. Implies `moved`.", json_schema_extra={"x-lasts": "turn"}
    )
    reformed: bool = Field(
        default=False, description="It has reformed this turn. Implies `moved`.", json_schema_extra={"x-lasts": "turn"}
    )
    carrying_marker: bool = Field(default=False, description="It carries a Spoils of War marker.")

    def flags(self) -> frozenset[str]:
        """The names of the flags that hold, whether given or implied [19.A]."""
        towering = self.towering_presence or self.height == "gigantic"
        implied = {
            "towering_presence": towering,
            "tall": towering or self.type == "cavalry",
            "swiftstride": self.type in ("beast", "cavalry"),
            "chariot": self.type == "construct",
            "mounted": self.mounted is None and self.type == "cavalry",
            "musician": self.deafening_clamour,
            "moved": self.marched or self.reformed,
        }
        return frozenset(name for name, value in (*vars(self).items(), *implied.items()) if value is True)


Battle: TypeAlias = Scene[ModelTraits, Traits, Traits]
Model: TypeAlias = Figure[ModelTraits]
Piece: TypeAlias = Feature[Traits]


def level_of(height: Height, is_tall: bool) -> int:
    """Height and Tall as one number, from 0 to 4."""
    return _GIGANTIC_LEVEL if height == "gigantic" else 2 * (height == "large") + is_tall


class Troops:
    """The traits of some models, taken together: a unit's, or those of a character who acts alone."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.traits = {model.id: model.traits for model in models}
        alike = {id(traits): traits for traits in self.traits.values()}
        flags = {key: traits.flags() for key, traits in alike.items()}
        self.flags = {name: flags[id(traits)] for name, traits in self.traits.items()}
        self.levels = {name: level_of(each.height, "tall" in self.flags[name]) for name, each in self.traits.items()}
        self._counts = Counter(flag for held in self.flags.values() for flag in held)
        # `most_common` keeps the order of first sight, so a tie goes to the group with the lowest id.
        heights = Counter(model.traits.height for model in models).most_common()
        types = Counter(model.traits.type for model in models).most_common()
        self.height, self.type = heights[0][0], types[0][0]
        self._is_tied = any(len(groups) > 1 and groups[0][1] == groups[1][1] for groups in (heights, types))
        self.level = level_of(self.height, self.mostly("tall"))
        self.is_skirmishing = any("skirmisher" in held and "character" not in held for held in self.flags.values())

    def __len__(self) -> int:
        return len(self.traits)

    def count(self, flag: str) -> int:
        return self._counts[flag]

    def has(self, flag: str) -> bool:
        return self._counts[flag] > 0

    def mostly(self, flag: str) -> bool:
        return most(self._counts[flag], len(self))

    def wholly(self, flag: str) -> bool:
        return self._counts[flag] == len(self)

    @property
    def hindrance(self) -> str | None:
        """The state that stops it from moving, charging and shooting, if it is in one."""
        return next((state for state in ("fleeing", "engaged", "shaken") if self.has(state)), None)

    @property
    def tie_note(self) -> str:
        """For the `why` of an answer that uses the unit's Height or type."""
        note = f", taking the unit as {self.height} {self.type} by its lowest id (a tie is the opponent's choice)"
        return note if self._is_tied else ""

    def rate_in(self, rate: Rate, flying: bool = False) -> float:
        """The lowest Advance or March among the models, on the ground or in the air."""
        rates = []
        for name, traits in self.traits.items():
            value: float | None = getattr(traits, rate)
            if flying:
                if traits.fly is None:
                    raise MissingFact(name, "fly", "Every model needs its flying [advance, march] for the unit to fly.")
                value = traits.fly[rate == "march_in"]
            if value is None:
                raise MissingFact(name, rate, "Give it as a trait of the model or of its unit.")
            rates.append(value)
        return min(rates)
