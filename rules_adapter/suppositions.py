"""The extremes of what is guessed about things in the way: terrain's kinds, heights and outlines, and figures' heights.

These bear on an answer together: a line is blocked only if a piece is solid and tall enough and wide enough. So each
supposition takes many of them to an extreme at once, and `doubt` then looks for the few that change the answer.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from ..core.table import Model
from ..core.terrain_kinds import kind_key
from .answers import Guess
from .choices import HEIGHT_REACH, about_height, about_kind, about_outline
from .guesses import Alternative, party_figures
from .layout import Layout
from .nudges import axis_of
from .outlines import Leeway, Outline
from .pieces import LEAST_SHARE, Feature
from .questions import Question
from .scene import Scene

About: TypeAlias = Literal["kind", "height", "outline", "figure_height"]
PRIORITY: tuple[About, ...] = ("kind", "height", "figure_height", "outline")
"""The order in which they are asked about: the quickest to answer first."""

_FIELDS = {"kind": "kind", "height": "height_in", "outline": "outline_in"}
_HEIGHT_REACHES = ((1.0, 0.0), (0.7, 0.7), (0.0, HEIGHT_REACH))
"""Multiples of the errors of terrain's heights and of figures'. They are independent, so both are seldom far out."""
_WALLED = ("building", "ruin", "obstacle")


class Departure(NamedTuple):
    """One fact, otherwise than the table has it."""

    about: About
    subject: str
    value: Any
    """A piece's kind, height or outline; or for a unit, pairs of a model's id and its height."""


class Supposition(NamedTuple):
    departures: tuple[Departure, ...]
    lean: int
    """1 if it leaves more in view, -1 if less, or 0. The errors of position are taken the same way."""

    def without(self, settled: Departure) -> "Supposition":
        return self._replace(departures=tuple(each for each in self.departures if each[:2] != settled[:2]))


class Suppositions:
    """For one question. `scene` is the one that gave the answer: what it did not read cannot matter."""

    def __init__(self, layout: Layout, question: Question, scene: Scene[Any, Any, Any]) -> None:
        self.layout, self.game = layout, layout.game
        self.parties = party_figures(layout, question)
        self._is_between_two = all(question.parties())
        read = (layout.features[name] for name in sorted(scene.features_read))
        pieces = sorted(read, key=lambda piece: -(piece.height_in or 0))  # the tallest is likeliest to settle it
        self._of_any_kind = [piece for piece in pieces if "kind" in piece.terrain.guessed]
        outlined = [piece for piece in pieces if "outline" in piece.terrain.guessed and piece.terrain.error_in]
        self._leeways = [Leeway(piece, axis_of(layout, question.parties()), self.parties) for piece in outlined]
        self._of_any_height: list[Feature[Any]] = []
        self._units: dict[str, list[Model]] = {}
        if self.game.reads_heights and scene.has_sought_terrain:  # whatever looks along a line seeks the terrain on it
            self._of_any_height = [p for p in pieces if p.height_in is not None and p.terrain.height_error_in]
            own = [figure.id for figure in self.parties]
            for name in dict.fromkeys([*own, *sorted(scene.figures_read)]):
                if (model := layout.models[name]).height_error_in:
                    self._units.setdefault(model.unit or name, []).append(model)

    def __iter__(self) -> Iterator[Supposition]:
        """Each once: kinds alone first, then sizes alone, then both."""
        every = (Supposition(tuple(departures), lean) for departures, lean in self._all() if departures)
        return iter(dict.fromkeys(every))

    def _all(self) -> Iterator[tuple[list[Departure], int]]:
        for kind in dict.fromkeys(("open", *self.game.usual_kinds.values())):
            yield self._kinds(kind), 0
        wider, solid = self._outlines(Leeway.wider), self._kinds(self.game.default_kind)
        narrower = [self._outlines(partial(Leeway.narrower, way=way)) for way in (1, -1)]
        yield from ((heights + narrower[0], 1) for heights in self._heights(1))
        yield narrower[1], 1
        yield self._outlines(Leeway.parted), 1
        yield from ((heights + wider, -1) for heights in self._heights(-1))
        yield self._outlines(Leeway.widest, lambda leeway: not self._is_walled(leeway.piece)), 0
        yield from ((self._slid(way, []), 0) for way in (1, -1))
        if not self._of_any_kind:
            return
        yield from ((self._kinds("open") + heights + narrower[0], 1) for heights in self._heights(1))
        yield from ((solid + heights + wider, -1) for heights in self._heights(-1))
        yield from ((solid + slid, 0) for way in (1, -1) if (slid := self._slid(way, self._of_any_kind)))
        yield self._kinds(self.game.usual_kinds["wood"]) + wider, -1

    def _kinds(self, kind: str) -> list[Departure]:
        return [Departure("kind", piece.id, kind) for piece in self._of_any_kind if piece.kind != kind]

    def _outlines(
        self, outline: Callable[[Leeway], Outline | None], wanted: Callable[[Leeway], bool] | None = None
    ) -> list[Departure]:
        outlines = {each.piece.id: outline(each) for each in filter(wanted, self._leeways)}
        return [Departure("outline", name, each) for name, each in outlines.items() if each]

    def _is_walled(self, piece: Feature[Any]) -> bool:
        usual = self.game.usual_kinds
        return kind_key(piece.terrain.kind) in (*_WALLED, usual["solid"], usual["low"])

    def _slid(self, way: int, taken_as_solid: Sequence[Feature[Any]]) -> list[Departure]:
        """A model that is measured as partly in a piece may be behind it. So may one deep inside walls."""

        def slid(leeway: Leeway) -> Outline:
            piece = leeway.piece
            has_walls = self.game.reads_heights and (piece in taken_as_solid or self._is_walled(piece))
            return leeway.along(way, [each for each in leeway.inside if has_walls and not piece.is_below(each)])

        return self._outlines(slid, lambda leeway: leeway.is_touched or not self._is_between_two)

    def _heights(self, lean: int) -> Iterator[list[Departure]]:
        """With a `lean` of 1, the parties are taller and all else is lower."""
        own = {figure.id for figure in self.parties}

        def moved(height_in: float | None, by_in: float) -> float:
            return max((height_in or 0) + by_in, (height_in or 0) * LEAST_SHARE)

        def figure(model: Model, reach: float) -> tuple[str, float]:
            by_in = (lean if model.id in own else -lean) * reach * model.height_error_in
            return model.id, moved(self.layout.figure(model.id).height_in, by_in)

        reaches = _HEIGHT_REACHES[:1] if not self._units else _HEIGHT_REACHES[0 if self._of_any_height else -1 :]
        for of_pieces, of_figures in reaches:
            pieces = [
                Departure("height", piece.id, moved(piece.height_in, -lean * of_pieces * piece.terrain.height_error_in))
                for piece in self._of_any_height
                if of_pieces
            ]
            yield pieces + [
                Departure("figure_height", unit, tuple(figure(model, of_figures) for model in models))
                for unit, models in self._units.items()
                if of_figures
            ]

    def windows_in(self, departure: Departure) -> list[Departure]:
        """If it is of an unchecked ruin's size: most ruins have windows, and to be told so ends that doubt."""
        ruins = (piece.id for piece in self._of_any_kind if kind_key(piece.terrain.kind) == "ruin")
        is_asked = departure.about in ("height", "outline") and departure.subject in ruins
        return [Departure("kind", departure.subject, self.game.usual_kinds["ruin"])] * is_asked

    def table_with(self, departures: Sequence[Departure]) -> Layout:
        changes: dict[str, dict[str, Any]] = {}
        models: list[Model] = []
        for about, subject, value in departures:
            if about == "figure_height":
                models += [self.layout.models[name].but(height_in=height_in) for name, height_in in value]
            else:
                changes.setdefault(subject, {})[_FIELDS[about]] = value
        terrain = [self.layout.features[name].terrain.but(**fields) for name, fields in changes.items()]
        return self.layout.altered(models, (), terrain)

    def alternative(self, departure: Departure) -> Alternative:
        """How it is put to the players."""
        about, subject, value = departure
        if about == "figure_height":
            height_in = round(self.layout.figure(value[0][0]).height_in, 2)
            guess = Guess(about=about, subject=subject, height_in=height_in)
            return Alternative(
                guess, f"{subject} is only guessed to be {self.game.length(height_in)} tall, so measure it"
            )
        piece = self.layout.features[subject].terrain
        if about == "kind":
            words = f"nobody has checked what {subject} is, so pick its kind"
            return Alternative(about_kind(self.game, piece), words)
        if about == "height":
            words = f"the height of {subject} is a guess, so say whether it is taller than the models"
            return Alternative(about_height(piece, self.parties), words)
        words = (
            f"the outline of {subject} is a guess that may be {self.game.length(piece.error_in)} out, "
            "so redraw it, or stoop and look"
        )
        return Alternative(about_outline(piece), words)
