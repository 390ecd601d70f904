"""What the table only guesses, and could bear on a question: each with what would stand there if it guessed wrong."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..core.bases import Base, Round, base_name
from ..core.table import FINGER_ERROR_IN, Model, Point, Terrain, checked_by_eye, own_error_in
from .answers import Guess
from .choices import about_behind, about_height, about_kind, about_level, about_place, about_unseen
from .layout import Layout
from .neighbours import doubtful_company, split_from
from .nudges import CLOSING, OTHERS_SWOLLEN, PARTIES_SWOLLEN, PARTING, Extreme, models_of
from .pieces import Figure, ids
from .questions import AboutUnit, Question
from .scene import Scene
from .stale import whereabouts

ALONG_SIGHT_LINES = ("sight", "view", "fire", "shoot", "zone_of_fire")
_LOWEST_IN = 0.2
_VAGUE_IN = 1.5 * FINGER_ERROR_IN


class Alternative(NamedTuple):
    guess: Guess
    words: str
    """What may be so, and what would settle it."""
    models: tuple[Model, ...] = ()
    """Added, or in place of those with their ids."""
    without: tuple[str, ...] = ()
    terrain: tuple[Terrain, ...] = ()


class Family(NamedTuple):
    """Alternatives that may all hold at once."""

    alternatives: list[Alternative]
    extremes: tuple[Extreme, ...]
    """The nudges under which they are likeliest to tell."""
    may_cancel: bool = False
    """Two strays may each break a unit's chain, and yet complete it together."""
    is_remote: bool = False
    """They are too common and too unlikely to raise, unless they would change the verdict."""


def altered(layout: Layout, alternatives: Sequence[Alternative]) -> Layout:
    return layout.altered(
        [model for each in alternatives for model in each.models],
        [name for each in alternatives for name in each.without],
        [piece for each in alternatives for piece in each.terrain],
    )


def party_figures(layout: Layout, question: Question) -> list[Figure[Any]]:
    return [layout.figure(name) for party in question.parties() for name in models_of(layout, party)]


def families(layout: Layout, question: Question, scene: Scene[Any, Any, Any]) -> list[Family]:
    """`scene` is the one that gave the answer. Whatever it neither read nor searched for cannot matter."""
    named = [name for name in question.parties() if name and models_of(layout, name)]
    units = [name for name in named if name in layout.units]
    if isinstance(question, AboutUnit) and (model := layout.models.get(question.unit)):  # it stands for its unit
        units.insert(0, model.unit or model.id)
    parties = {name for party in (*named, *units) for name in models_of(layout, party)}
    read = [layout.models[name] for name in sorted(parties | scene.figures_read)]
    own = list(_joined(layout, units, named))
    more: list[Alternative] = []
    less: list[Alternative] = []
    units_read = {*units, *scene.squads_read} if named else {model.unit or model.id for model in read}
    for each in _doubtful(layout, scene, units, units_read):
        (own if each.guess.unit in units else more).append(each)
    for model in read:
        if (base := model.other_base) and "size" in model.doubts and base != model.base:
            is_larger = base.width_mm * base.depth_mm > model.base.width_mm * model.base.depth_mm
            (own if model.id in parties else more if is_larger else less).append(_resized(model, base))
        if "faint" in model.doubts and model.id not in named:
            less.append(_absent(model))
    is_between_two = len(named) > 1
    found = [
        Family(own, (CLOSING, PARTING) if is_between_two else (PARTIES_SWOLLEN, OTHERS_SWOLLEN), not is_between_two),
        Family(more, (OTHERS_SWOLLEN,)),
        Family(less, (PARTIES_SWOLLEN,)),
    ]
    raised = [
        _relevelled(model, place) for model in read if "raised" in model.doubts and (place := model.other_place_in)
    ]
    found.append(Family(raised, found[0].extremes, may_cancel=True))
    unseen = [_gone(model) for model in read if "hidden" in model.doubts and not model.block and model.id not in named]
    unseen += [_gone(model) for model in read if "stale" in model.doubts and model.id not in parties]
    found.append(Family(unseen, (), is_remote=True))
    found += [Family([each], ()) for name in named for each in _moved_on(layout, name, parties)]
    if layout.game.reads_heights and layout.table.scan:  # on a typed table, to leave it out says that it is tall
        pieces = (layout.features[name].terrain for name in sorted(scene.features_read))
        lows = [_low(piece, party_figures(layout, question)) for piece in pieces if piece.height_in is None]
        found.append(Family(lows, (), is_remote=True))
    if question.ask in ALONG_SIGHT_LINES:
        found.append(Family(_dead_ground(layout, party_figures(layout, question)), (), is_remote=True))
    unknown = [layout.features[name].terrain for name in sorted(scene.features_read & layout.unknown_terrain)]
    for kind in layout.game.telling_kinds:
        found.append(Family([_as_kind(layout, piece, kind) for piece in unknown], ()))
    return [family for family in found if family.alternatives]


def vague_places(layout: Layout, scene: Scene[Any, Any, Any]) -> list[Alternative]:
    """The loose models on the mat that a player could place far better than the scan has, the vaguest first."""
    read = sorted((layout.models[name] for name in scene.figures_read), key=lambda model: (-model.error_in, model.id))
    words = "the photo shows {} only vaguely, so check its outline"
    return [
        Alternative(about_place(model), words.format(model.id), (checked_by_eye(model),))
        for model in read
        if model.seen_px and not (model.block or model.z_in) and own_error_in(model) > _VAGUE_IN
    ]


def _resized(model: Model, base: Base) -> Alternative:
    words = f"{model.id} may stand on a {base_name(base)} mm base, so check its size"
    resized = model.but(base=base, facing_deg=model.facing_deg or 0)
    return Alternative(Guess(about="base", subject=model.id, base=base), words, (resized,))


def _absent(model: Model) -> Alternative:
    words = f"{model.id} may not be a model, so accept or delete it"
    return Alternative(Guess(about="model", subject=model.id, unit=model.unit), words, without=(model.id,))


def _gone(model: Model) -> Alternative:
    words = f"the last photo did not show {model.id}, so check that it is still there"
    return Alternative(Guess(about="presence", subject=model.id), words, without=(model.id,))


def _moved_on(layout: Layout, party: str, parties: set[str]) -> Iterator[Alternative]:
    own = models_of(layout, party)
    stale = [model for name in own if "stale" in (model := layout.models[name]).doubts]
    words = f"no photo has shown {party} since it could have moved, so check that it is still there"
    for moved in whereabouts(stale, [layout.models[name] for name in sorted(parties) if name not in own]):
        yield Alternative(Guess(about="presence", subject=party), words, moved)


def _relevelled(model: Model, place: tuple[float, float, float]) -> Alternative:
    x_in, y_in, z_in = place
    where = "up on the terrain" if z_in > model.z_in else "on the mat behind the terrain"
    words = f"{model.id} may stand {where}, so say which level it is on"
    return Alternative(about_level(model, z_in), words, (model.but(x_in=x_in, y_in=y_in, z_in=z_in),))


def _low(piece: Terrain, parties: Sequence[Figure[Any]]) -> Alternative:
    words = f"{piece.id} may be low enough to see over, so give its height"
    return Alternative(about_height(piece, parties), words, terrain=(piece.but(height_in=_LOWEST_IN),))


def _dead_ground(layout: Layout, parties: Sequence[Figure[Any]]) -> list[Alternative]:
    """The ground that the photos do not show is taken to be built on: behind a piece, as high as the piece."""

    def built_on(guess: Guess, cover: str, areas: Sequence[tuple[Point, ...]], height_in: float | None) -> Alternative:
        kind = layout.game.default_kind
        unseen = (
            Terrain.model_construct(id=f"behind {cover} ({number})", kind=kind, outline_in=area, height_in=height_in)
            for number, area in enumerate(areas, 1)
        )
        words = f"no photo shows the ground behind {cover}, so say whether anything stands there"
        return Alternative(guess, words, terrain=tuple(unseen))

    table = layout.table
    every = [built_on(about_behind(p), p.id, p.hides_in, p.height_in) for p in table.terrain if p.hides_in]
    if table.unseen_in:
        every.append(built_on(about_unseen(), "an arm or an unknown thing", table.unseen_in, None))
    if not every:
        return []
    near = ids(Scene[Any, Any, Any](altered(layout, every)).features_near(parties))
    return [each for each in every if any(piece.id in near for piece in each.terrain)]


def _doubtful(
    layout: Layout, scene: Scene[Any, Any, Any], units: Sequence[str], units_read: set[str]
) -> Iterator[Alternative]:
    """Each is taken for one of the unit that it stands by and resembles: a party's, if it may be."""
    met = {name for search in scene.searches for name in layout.doubtful_near(*search)}
    for model, fellows, its_units in doubtful_company(layout):
        if model.id not in met and its_units.isdisjoint(units_read):
            continue
        fellow = next((each for each in fellows if each.unit in units), next(iter(fellows), None))
        unit = model.unit if model.unit in layout.members else fellow.unit if fellow else None
        words = f"{model.id} may be a model{f' of {unit}' if unit else ''}, so accept or delete it"
        member = _faced_like(model, fellow).but(unit=unit)
        yield Alternative(Guess(about="model", subject=model.id, unit=unit), words, (member,))


def _joined(layout: Layout, units: Sequence[str], named: Sequence[str]) -> Iterator[Alternative]:
    """A player who asks about two units has said that they are two."""
    taken = {(layout.models[name].unit or name) if name in layout.models else name for name in named}
    for unit in units:
        for other in split_from(layout, unit):
            small, large = sorted((other, unit), key=lambda name: (len(layout.members[name]), name in layout.units))
            if other in taken or large not in layout.units:
                continue
            taken.add(other)
            home, moving = (unit, other) if unit in layout.units else (other, unit)
            fellow = layout.models[layout.members[home][0]]
            models = tuple(_faced_like(layout.models[name], fellow).but(unit=home) for name in layout.members[moving])
            words = f"{small} may be part of {large}, so say whether it is"
            yield Alternative(Guess(about="unit", subject=small, unit=large), words, models)


def _faced_like(model: Model, fellow: Model | None) -> Model:
    """A base with sides takes its fellow's front, so that the rules need not ask for one."""
    if fellow is None or isinstance(model.base, Round) or not model.facing_guessed:
        return model
    return model.but(base=fellow.base, facing_deg=fellow.facing_deg, facing_guessed=fellow.facing_guessed)


def _as_kind(layout: Layout, piece: Terrain, kind: str) -> Alternative:
    words = f"{layout.game.title} does not know what kind of terrain {piece.id} is, so pick its kind"
    return Alternative(about_kind(layout.game, piece), words, terrain=(piece.but(kind=kind),))
