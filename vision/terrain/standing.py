"""Stands models on the terrain that they are seen to be on. It reads no pixels, so it can follow every edit."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.bases import Base, size_key, standard_bases
from ...core.table import NO_SIGHTLINE, Footing, Model, Table, Terrain, own_error_in
from ...core.terrain_kinds import kind_key
from ..appearance import with_doubt
from ..sightlines import (
    HEIGHT_SHARE,
    HIGHEST_SHARE,
    base_at,
    everyone,
    ground_odds,
    lean_of,
    place_at,
    placed_at,
    share_on_terrain,
    size_misfits,
    with_errors,
)
from .outlines import is_within, shape_of

STOOD_IN = frozenset(
    """
    forest wood dense_wood sparse_wood tree jungle scrub crop garden field hedge boulder_field rock_spire rocky_ground
    ruin rubble crater crater_rim trench wire razor_wire wall barricade obstacle pipeline gun_emplacement
    industrial dump open ground rough moor marsh bog mud sand quicksand fissure water deep_water river road lava geyser
    windowed_ruin open_wood low_cover obscuring objective drop_point deployment_zone access_zone dead_pile
    """.split()  # noqa: SIM905
)
"""Kinds whose height is that of their trees or walls. Models stand in or behind these, and on top of all others."""
SAME_LEVEL_IN = 0.3
PIECE_HEIGHT_ERROR_IN = 0.1
"""Of a height that a player has measured."""
FLOORS_IN, FLOOR_ERROR_IN = np.arange(1.5, 7, 0.25), 0.5
PLAYERS_TOP, GUESSED_TOP, FLOOR = 1.0, -1.5, -2.5
"""The log-odds, by geometry alone, that a model stands on a level that its line of sight meets."""
INSIDE = (1.5, 3.0), (3.0, 1.2)
"""The same by its height, for a player's piece in which the model would otherwise stand. A tall one is often drawn
round all that it hides."""
TOPS_IN, AMONG_TERRAIN = np.arange(0.4, 7, 0.2), 0.55
"""A model with this share of terrain round its base may be at any of those heights, on a piece that is not measured."""
MOST_FOR_SIZE = 4.5
"""The most that a base's size can count for or against a level."""
DECIDED = 1.5
"""Within these log-odds, a model stays on the mat and is in doubt."""


class Level(NamedTuple):
    """Other than the mat, where a model may stand."""

    z_in: float
    error_in: float
    odds: float


def with_terrain(table: Table, terrain: Sequence[Terrain], bases: Sequence[Base] = ()) -> Table:
    """The table with `terrain` in place of its own, and each scanned model on whatever it is now seen to stand on.

    Its base's apparent size and the ground round it decide. Where they cannot, it gets the doubt `raised` and its
    `other_place_in`. One whose piece is gone returns to the mat. A typed or corrected one is never moved.
    `bases` are the sizes in play, where they are known.
    """
    free = [model for model in everyone(table) if model.error_in and model.seen_from_in]
    usual, levels = bases or usual_bases(table, terrain), dict[str, Level]()
    for piece in terrain:
        for name, level in _levels_on(piece, free, usual):
            levels[name] = max(level, levels.get(name, level), key=lambda each: (each.odds > DECIDED, each.z_in))

    def stood(model: Model) -> Model:
        if not model.seen_from_in and model.other_place_in and "raised" in model.doubts:
            return maybe_on_top(model, terrain)
        if not (model.error_in and model.seen_from_in):
            known = [piece for piece in terrain if model.error_in and "height" not in piece.guessed]
            return model.but(z_in=top_under(model, known) or model.z_in)
        level = levels.get(model.id)
        if level and level.odds > DECIDED:
            return _stood_at(model, level.z_in, level.error_in, usual)
        if model.z_in and model.z_in != top_under(model, table.terrain) and not _is_on_a_floor(model, table.terrain):
            return model  # something else told its height
        model = _stood_at(model, 0, 0, usual)
        level = max(filter(None, (level, _lower_level(model, terrain, usual))), key=lambda x: x.odds, default=None)
        if not level or level.odds < -DECIDED:
            return model
        x_in, y_in = place_at(model, level.z_in).round(3).tolist()
        return with_doubt(model, "raised").but(other_place_in=(x_in, y_in, level.z_in))

    models, doubtful = (tuple(map(stood, each)) for each in (table.models, table.doubtful))
    return table.but(terrain=tuple(terrain), models=models, doubtful=doubtful)


def pieces_at(model: Model, terrain: Iterable[Terrain]) -> list[Terrain]:
    return [piece for piece in terrain if is_within((model.x_in, model.y_in), piece)]


def highest_top_in(pieces: Iterable[Terrain]) -> float:
    """The mat's, if none can be stood on."""
    return max((round(piece.height_in or 0, 3) for piece in pieces if can_be_stood_on(piece)), default=0.0)


def maybe_on_top(model: Model, terrain: Iterable[Terrain]) -> Model:
    """One that a player placed is in doubt for as long as a top lies above it."""
    top_in = highest_top_in(pieces_at(model, terrain))
    other_place_in = (model.x_in, model.y_in, top_in) if top_in > model.z_in else None
    return with_doubt(model, "raised", bool(other_place_in)).but(other_place_in=other_place_in)


def usual_bases(table: Table, terrain: Sequence[Terrain]) -> list[Base]:
    """Those of the models that can only be on the mat."""
    grounded = (model for model in table.models if not model.z_in and top_under(model, terrain) is None)
    return list({size_key(model.base): model.base for model in grounded}.values())


def _levels_on(piece: Terrain, models: Sequence[Model], usual: Sequence[Base]) -> Iterator[tuple[str, Level]]:
    """A ruin's floor is at the one height that best suits the sizes of all who may stand on it.

    Some height suits any one size, so it takes two models to show a floor.
    """
    if can_be_stood_on(piece):
        z_in = round(piece.height_in or 0, 3)
        error_in = math.hypot(piece.height_error_in, PIECE_HEIGHT_ERROR_IN, HEIGHT_SHARE * z_in)
        for model in (model for model in models if top_under(model, [piece]) is not None):
            prior = GUESSED_TOP if piece.guessed else PLAYERS_TOP
            if "height" not in piece.guessed and is_within(place_at(model, 0), piece):
                prior = float(np.interp(z_in, *INSIDE))
            yield model.id, Level(z_in, error_in, prior + float(_evidence(model, np.array([z_in]), usual)[0]))
    elif _has_floors(piece) and len(floors_in := FLOORS_IN[(piece.height_in or 0) + piece.height_error_in > FLOORS_IN]):
        over = shape_of(piece).convex_hull
        odds = {
            model.id: np.where(is_over, FLOOR + _evidence(model, floors_in, usual), -np.inf)
            for model in models
            if model.footing
            and floors_in[-1] < HIGHEST_SHARE * (model.seen_from_in or (0, 0, 0))[2]
            and (is_over := shapely.contains_xy(over, *np.transpose([place_at(model, z) for z in floors_in]))).any()
        }
        if odds:
            chances = np.exp((logs := np.logaddexp(0, [*odds.values()]).sum(axis=0)) - logs.max())
            best = int(chances.argmax())
            error_in = _error_about(floors_in[best], floors_in, chances)
            most = math.inf if sum(each[best] > 0 for each in odds.values()) > 1 else DECIDED
            for name, each in odds.items():
                yield name, Level(float(floors_in[best]), error_in, min(float(each[best]), most))


def _lower_level(model: Model, terrain: Sequence[Terrain], usual: Sequence[Base]) -> Level | None:
    """On a top that is lower than was guessed: a piece with figures on it can be read as several times as tall."""
    if share_on_terrain(model) < AMONG_TERRAIN:
        return None
    heights_in = TOPS_IN[HIGHEST_SHARE * (model.seen_from_in or (0, 0, 0))[2] > TOPS_IN]
    places = shapely.points(np.reshape([place_at(model, z_in) for z_in in heights_in], (-1, 2)))
    is_over = np.zeros(len(heights_in), bool)
    for piece in filter(_has_a_top, terrain):
        if ("height" if piece.height_in else "outline") in piece.guessed:
            is_low_enough = heights_in <= (piece.height_in or math.inf) + piece.height_error_in
            is_over |= is_low_enough & shapely.dwithin(shape_of(piece), places, piece.error_in / 2)
    if not len(heights_in := heights_in[is_over]):
        return None
    chances = np.exp(_evidence(model, heights_in, usual))
    z_in = round(float(np.average(heights_in, weights=chances)), 2)
    return Level(z_in, _error_about(z_in, heights_in, chances), math.log(chances.mean()))


def _error_about(z_in: float, heights_in: Floats, chances: Floats) -> float:
    """Of a level that only the bases' sizes tell."""
    return max(FLOOR_ERROR_IN, 2 * math.sqrt(np.average((heights_in - z_in) ** 2, weights=chances)))


def told_its_level(model: Model, z_in: float, table: Table) -> Model:
    """For good. To pick its other place says what it stands on, and leaves that height as vague as it was."""
    if model.seen_from_in and model.other_place_in and z_in == model.other_place_in[2]:
        usual = usual_bases(table, table.terrain)
        levels = [level for piece in table.terrain for _, level in _levels_on(piece, [model], usual)]
        levels += filter(None, [_lower_level(model, table.terrain, usual)])
        nearest = min(levels, key=lambda level: abs(level.z_in - z_in), default=None)
        model = _with_level_error(model, nearest.error_in) if nearest else model
    return placed_at(model, z_in).but(**NO_SIGHTLINE)


def _evidence(model: Model, levels_in: Floats, usual: Sequence[Base]) -> Floats:
    """The log of how much likelier what the photo shows is if it stands at each height than on the mat."""
    misfits = size_misfits(model, np.r_[0, levels_in], usual)[0].min(axis=1).clip(max=MOST_FOR_SIZE)
    footing = model.footing or Footing()
    has_size = footing.size_mm is not None or model.base in standard_bases()
    return np.asarray((misfits[0] - misfits[1:]) * has_size + ground_odds(np.array(footing.on_terrain), levels_in))


def _has_floors(piece: Terrain) -> bool:
    return kind_key(piece.kind) in ("ruin", "ruins", "windowed_ruin")


def _is_on_a_floor(model: Model, terrain: Sequence[Terrain]) -> bool:
    ruins = [shape_of(piece).convex_hull for piece in terrain if _has_floors(piece)]
    return bool(model.footing and shapely.contains_xy(ruins, model.x_in, model.y_in).any())


def can_be_stood_on(piece: Terrain) -> bool:
    return bool(piece.height_in) and _has_a_top(piece)


def _has_a_top(piece: Terrain) -> bool:
    """A kind is the same in the plural."""
    kind = kind_key(piece.kind)
    return STOOD_IN.isdisjoint((kind, kind.removesuffix("s"), kind.removesuffix("es")))


def top_under(model: Model, terrain: Sequence[Terrain]) -> float | None:
    """The height of the first top that the line of sight to it meets. A height already measured must agree."""
    tops = []
    for piece in terrain:
        top_in = round(piece.height_in or 0, 3)
        if model.seen_from_in is None:
            possible = abs(model.z_in - top_in) < SAME_LEVEL_IN
        else:
            possible = top_in < HIGHEST_SHARE * model.seen_from_in[2]
        if possible and can_be_stood_on(piece) and is_within(place_at(model, top_in), piece):
            tops.append(top_in)
    return max(tops, default=None)


def _stood_at(model: Model, z_in: float, z_error_in: float, usual: Sequence[Base]) -> Model:
    if z_in != model.z_in or model.other_place_in:
        model = model.but(doubts=tuple(doubt for doubt in model.doubts if doubt != "raised"), other_place_in=None)
    if (z_in, z_error_in := round(z_error_in, 3)) == (model.z_in, (model.footing or Footing()).z_error_in):
        return model
    model = _with_level_error(model, z_error_in)
    return placed_at(model, z_in).but(base=base_at(model, z_in, usual))


def _with_level_error(model: Model, z_error_in: float) -> Model:
    """An error in a level moves all who stand on it alike, along their lines of sight."""
    footing = model.footing or Footing()
    shared2 = model.shared_error_in**2 + (z_error_in**2 - footing.z_error_in**2) * (lean_of(model) ** 2).sum()
    model = with_errors(model, own_error_in(model), math.sqrt(max(0, shared2)))
    return model.but(footing=footing.but(z_error_in=z_error_in))
