"""The table: what a scan writes and the rules read. docs/files.md describes the file."""

import math
import os
from collections import Counter
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, JsonValue, field_validator, model_validator

from .advice import Advised
from .bases import Base
from .files import read_json, write_bytes
from .lengths import MM_PER_IN, parse_size_in
from .records import NOT_BOOL, Record, checked
from .refusal import Refusal, quoted

FORMAT = 1
MAX_MODELS = 2000
MAX_TERRAIN = 500
MAX_OUTLINE_POINTS = 1000
MAX_HIDDEN_AREAS = 8
MIN_MAT_IN, MAX_MAT_IN = 4, 600
MOST_PX = 1e6
SAME_MAT = 0.03
FINGER_ERROR_IN = 0.1

Id = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(max_length=1000)]
Inches = Annotated[float, Field(ge=-10_000, le=10_000), NOT_BOOL]
Length = Annotated[float, Field(ge=0, le=10_000), NOT_BOOL]
Degrees = Annotated[float, Field(ge=-3600, le=3600), NOT_BOOL]
MatSide = Annotated[float, Field(ge=MIN_MAT_IN, le=MAX_MAT_IN), NOT_BOOL]
Point = tuple[Inches, Inches]
Outline = Annotated[tuple[Point, ...], Field(min_length=3, max_length=MAX_OUTLINE_POINTS)]
Traits = dict[str, JsonValue]
LOOKS = "^[A-Za-z0-9+/]{155}=$"
"""The 116 signed bytes of `looks.py`, in base64."""
Doubt = Literal["hidden", "raised", "size", "faint", "out_of_view", "stale"]
TerrainFact = Literal["outline", "kind", "height"]
TERRAIN_FACTS: tuple[TerrainFact, ...] = get_args(TerrainFact)
Side = Literal["near", "right", "far", "left"]
SIDES: tuple[Side, ...] = get_args(Side)
PixelPlace = Annotated[float, Field(ge=-MOST_PX, le=MOST_PX), NOT_BOOL]


class Mat(Record):
    width_in: MatSide = Field(description="Along the near edge.")
    depth_in: MatSide

    def __str__(self) -> str:
        return f"{round(self.width_in, 1):g} x {round(self.depth_in, 1):g}"

    @property
    def turned(self) -> Self:
        """As seen from its other side."""
        return self.but(width_in=self.depth_in, depth_in=self.width_in)

    def is_like(self, other: "Mat") -> bool:
        """Whether the two are the same size, as nearly as a photo measures one."""
        return max(abs(self.width_in / other.width_in - 1), abs(self.depth_in / other.depth_in - 1)) <= SAME_MAT

    @classmethod
    def parse(cls, text: str) -> Self:
        """`72x48`, `6x4ft` or `180x120cm`: the near edge first."""
        width, depth = parse_size_in(text)
        if min(width, depth) < MIN_MAT_IN or max(width, depth) > MAX_MAT_IN or max(width, depth) < 8:
            raise Refusal(
                f"A mat of {width:g} x {depth:g} inches is impossible: sides are {MIN_MAT_IN} to {MAX_MAT_IN} inches, "
                "and one is at least 8. For other units, write 6x4ft or 180x120cm."
            )
        return cls(width_in=round(width, 4), depth_in=round(depth, 4))


class Unit(Record):
    id: Id
    side: Text | None = None
    name: Text | None = None
    traits: Traits = Field(default_factory=dict)


class Footing(Record):
    """What one photo shows of the level on which a model stands."""

    size_mm: Annotated[float, Field(gt=0, le=10_000), NOT_BOOL] | None = Field(
        default=None, description="The geometric mean of its base's sides as measured, if it stands on the mat."
    )
    on_terrain: Annotated[float, Field(ge=0, le=1), NOT_BOOL] = Field(
        default=0.5, description="The share of the ground round its base that is terrain, and not mat."
    )
    z_error_in: Length = Field(default=0.0, description="Of its level. `error_in` already allows for it.")


class Model(Record):
    id: Id
    unit: Id | None = None
    x_in: Inches
    y_in: Inches
    z_in: Inches = 0.0
    facing_deg: Degrees | None = Field(default=None, description="Counter-clockwise from +x.")
    facing_guessed: bool = Field(default=False, description="The angle is measured, but not which side is the front.")
    base: Base = Field(discriminator="shape")
    other_base: Annotated[Base, Field(discriminator="shape")] | None = Field(
        default=None,
        description="The next likeliest size. It counts while `doubts` holds `size`.",
        exclude_if=lambda base: base is None,
    )
    height_in: Length | None = None
    error_in: Length = Field(default=0.0, description="The true centre is within this radius 95 times in 100.")
    shared_error_in: Length = Field(
        default=0.0, description="The part of `error_in` that comes from calibration, which neighbours share."
    )
    facing_error_deg: Annotated[float, Field(ge=0, le=180), NOT_BOOL] = 0.0
    height_error_in: Length = 0.0
    seen_from_in: tuple[Inches, Inches, Inches] | None = Field(
        default=None,
        description="Where the lens was, if one photo alone placed this model. Its `z_in` is then assumed, "
        "and terrain moves it along that line of sight.",
    )
    footing: Footing | None = Field(default=None, exclude_if=lambda footing: footing is None)
    other_place_in: tuple[Inches, Inches, Inches] | None = Field(
        default=None,
        description="Its x, y and z if it stands on the other level: on a piece of terrain, or on the mat behind it. "
        "It counts while `doubts` holds `raised`.",
        exclude_if=lambda place: place is None,
    )
    seen_px: tuple[PixelPlace, PixelPlace] | None = Field(
        default=None,
        description="The centre of its base in the upright photo that `scan.photo` names, if that shows it.",
        exclude_if=lambda pixel: pixel is None,
    )
    block: Id | None = Field(default=None, description="Models fitted as one grid share this id, and err together.")
    paint: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] | None = Field(
        default=None, description="The figure's overall colour in the photo."
    )
    looks: Annotated[str, Field(pattern=LOOKS)] | None = Field(
        default=None, description="A descriptor of the figure and its base.", exclude_if=lambda looks: looks is None
    )
    doubts: tuple[Doubt, ...] = Field(default=(), description="What the scan would like the player to check.")
    traits: Traits = Field(default_factory=dict)


SIGHTLINE_FIELDS = ("seen_from_in", "footing", "other_place_in")
"""Those of a model that hold only while one photo places it."""
NO_SIGHTLINE = dict.fromkeys(SIGHTLINE_FIELDS)


def own_error_in(model: Model) -> float:
    """The part of its error that its neighbours do not share."""
    return math.sqrt(max(model.error_in**2 - model.shared_error_in**2, 0))


def tap_error_in(shared_error_in: float) -> float:
    """Of a place that is tapped on a photo. The finger's error is independent of the calibration's."""
    return round(math.hypot(FINGER_ERROR_IN, shared_error_in), 3)


def checked_by_eye(model: Model) -> Model:
    """Its outline has been seen to fit the photo, so it is no further out than a tap would be."""
    swing_deg = math.degrees(2 * FINGER_ERROR_IN * MM_PER_IN / max(model.base.width_mm, model.base.depth_mm))
    return model.but(
        error_in=min(model.error_in, tap_error_in(model.shared_error_in)),
        facing_error_deg=min(model.facing_error_deg, round(swing_deg, 2)),
    )


class Terrain(Record):
    id: Id
    kind: Text = "area"
    outline_in: Outline
    height_in: Length | None = None
    error_in: Length = 0.0
    height_error_in: Length = Field(default=0.0, exclude_if=lambda error_in: not error_in)
    guessed: tuple[TerrainFact, ...] = Field(
        default=(), description="What a scan proposed, and no player has set.", exclude_if=lambda facts: not facts
    )
    seen_px: tuple[tuple[PixelPlace, PixelPlace], ...] | None = Field(
        default=None,
        max_length=MAX_OUTLINE_POINTS,
        description="Its footprint in the upright photo that `scan.photo` names, if that shows it.",
        exclude_if=lambda outline: outline is None,
    )
    hides_in: tuple[Outline, ...] = Field(
        default=(),
        max_length=MAX_HIDDEN_AREAS,
        description="The ground behind it that no photo has shown, and no player has checked.",
        exclude_if=lambda areas: not areas,
    )
    traits: Traits = Field(default_factory=dict)


class ScanReport(Advised):
    """How a scanned table was measured."""

    device: Text = Field(description="Where the network ran: cpu, cuda, directml, coreml or mps.")
    backend: Text = Field(description="What ran it.")
    method: Text = Field(description="How the camera was calibrated.")
    calibration_error_in: Length
    photo: Text | None = Field(default=None, description="The file's name. Of several photos, the first's.")
    edges: tuple[Side, ...] = Field(
        default=SIDES, description="The sides of `mat` that are the table's own edges. The others did not show."
    )
    sought_terrain: bool = Field(
        default=False, description="Whether the scene network looked for terrain.", exclude_if=lambda sought: not sought
    )


class Table(Record):
    format: Literal[1] = 1
    game: Text = "generic"
    mat: Mat
    units: tuple[Unit, ...] = ()
    models: tuple[Model, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    unseen_in: tuple[Outline, ...] = Field(
        default=(),
        max_length=MAX_HIDDEN_AREAS,
        description="The ground that an arm, or a thing that was not recognised, hid, and no player has checked.",
        exclude_if=lambda areas: not areas,
    )
    contacts: tuple[tuple[Id, Id], ...] = Field(
        default=(), max_length=10 * MAX_MODELS, description="Pairs of models that the players declare to be touching."
    )
    doubtful: tuple[Model, ...] = Field(
        default=(), description="What may be models. The rules ignore them until they are moved to `models`."
    )
    scan: ScanReport | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_within_limits(cls, data: Any) -> Any:
        if isinstance(data, dict):
            if isinstance(version := data.get("format"), int) and version > FORMAT:
                raise ValueError(f"this table has format {version}, from a newer tapeless. Upgrade to open it.")
            limits = {"models": MAX_MODELS, "units": MAX_MODELS, "doubtful": MAX_MODELS, "terrain": MAX_TERRAIN}
            for key, most in limits.items():
                if isinstance(items := data.get(key), list | tuple) and len(items) > most:
                    raise ValueError(f"{key} has {len(items):,} entries, over the limit of {most:,}.")
        return data

    @field_validator("units", "terrain", mode="before")
    @classmethod
    def _null_is_none_at_all(cls, value: Any) -> Any:
        return () if value is None else value

    @model_validator(mode="after")
    def _ids_are_sound(self) -> Self:
        """A question's `from` may be a model or a unit, so the two share one set of ids."""
        parties = [unit.id for unit in self.units] + [model.id for model in (*self.models, *self.doubtful)]
        for ids in (parties, [piece.id for piece in self.terrain]):
            for name, count in Counter(ids).items():
                if count > 1:
                    raise ValueError(f"the id {quoted(name)} is used {count} times. Give each its own.")
        units, models = {unit.id for unit in self.units}, {model.id for model in self.models}
        for model in self.models:
            if model.unit is not None and model.unit not in units:
                raise ValueError(f"model {quoted(model.id)} is in unit {quoted(model.unit)}, which `units` lacks.")
        for name in (name for pair in self.contacts for name in pair if name not in models):
            raise ValueError(f"contacts names {quoted(name)}, which is no model's id.")
        return self

    @property
    def edges(self) -> tuple[Side, ...]:
        """The sides of `mat` that are the table's own edges."""
        return self.scan.edges if self.scan else SIDES

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return checked(cls, read_json(path), str(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_bytes(path, self.model_dump_json(indent=1).encode() + b"\n")
