"""What terrain does to one line of sight."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...geometry import SLACK_IN, Point, Region, Segment, Span, along, runs_inside, spans, within
from ...geometry.points import off_segment_in
from . import readings
from .ground import building_of, defends, is_at_opening, is_building, stands_on
from .models import SMALL, half_width_in, is_crew, is_hull, size
from .traits import USUAL_DEPTH_LIMIT_IN, Battle, Model, Piece

_EDGE_IN = 1.0
_DEFENDED_DEPTH_IN = 2.0


class Stance:
    """A model at one end of a line: what it is, and where it stands."""

    def __init__(self, scene: Battle, model: Model, pieces: Iterable[Piece]) -> None:
        self.model = model
        self.is_crew, self.is_hull = is_crew(scene, model), is_hull(scene, model)
        self.is_small = size(scene, model) == SMALL
        self.on = [piece for piece in pieces if _can_be_climbed(piece) and stands_on(model, piece)]
        self.indoors = building_of(model, pieces)
        self.is_high = any(piece.traits.overlooks is not None for piece in self.on)
        self.overlooks = frozenset(scene.feature(name) for piece in self.on for name in piece.traits.overlooks or ())
        self.kind = self.is_crew, self.is_small, self.is_high, self.overlooks
        """Lines between ends of the same kinds are blocked by the same models."""


def _can_be_climbed(piece: Piece) -> bool:
    return piece.traits.sight == "blocking" or piece.traits.overlooks is not None


class Stretch(NamedTuple):
    """A part of a line inside a piece, in inches from the line's start."""

    enters_in: float
    leaves_in: float
    piece: Piece


class Screens:
    """The terrain along one line: what stops it, and the dense stretches that count."""

    def __init__(self, scene: Battle, pieces: Iterable[Piece], shooter: Stance, target: Stance, line: Segment) -> None:
        self.scene, self.shooter, self.target, self.line = scene, shooter, target, line
        self.length_in = math.dist(*line)
        self.stops: list[Stretch] = []
        self.dense: list[Stretch] = []
        self.readings: set[str] = set()
        for piece in pieces:
            if inside := spans(piece, *line):
                self._meet(piece, inside)
        self.depth_in, share = dense_depth(self.dense)
        self.is_too_deep = not within(share * USUAL_DEPTH_LIMIT_IN, USUAL_DEPTH_LIMIT_IN)
        self.is_fired_into = target.indoors is not None and target.indoors is not shooter.indoors
        self.is_screened = self.depth_in > SLACK_IN or self.is_fired_into

    def point(self, ahead_in: float) -> Point:
        return along(*self.line, ahead_in / self.length_in)

    def _meet(self, piece: Piece, inside: list[Span]) -> None:
        shooter, target = self.shooter, self.target
        if piece.traits.sight == "blocking" and piece in (shooter.indoors, target.indoors):
            self._cross_walls(piece, inside)
        elif piece in shooter.overlooks or piece in target.overlooks:
            return
        elif piece.traits.sight == "dense":
            self.dense += [Stretch(*span, piece) for span in self._counted(piece, inside)]
        elif piece in shooter.on or piece in target.on:
            self.readings.add(readings.STANDING_ON)
        else:
            self.stops.append(Stretch(*inside[0], piece))
            if is_building(piece) and piece.traits.openings_in:
                self.readings.add(readings.THROUGH_BUILDING)

    def _cross_walls(self, building: Piece, inside: list[Span]) -> None:
        """[Tir à l'intérieur ou depuis un Bâtiment p.45]"""
        for at_in in (at_in for span in inside for at_in in span if SLACK_IN < at_in < self.length_in - SLACK_IN):
            if not is_at_opening(self.scene, building, self.point(at_in)):
                self.stops.append(Stretch(at_in, at_in, building))
                return

    def _counted(self, piece: Piece, inside: list[Span]) -> list[Span]:
        """[Obstacles et Positions Défensives p.20; En Bordure p.19-20]"""
        is_thin = piece.traits.obstacle and within(sum(b - a for a, b in inside), _DEFENDED_DEPTH_IN)
        if is_thin and defends(self.scene, self.shooter.model, piece):
            self.readings.add(readings.DEFENDING)
            return []
        return [span for span in inside if not self._is_at_edge(piece, span)]

    def _is_at_edge(self, piece: Piece, span: Span) -> bool:
        holds_start, holds_end = span[0] <= SLACK_IN, span[1] >= self.length_in - SLACK_IN
        if holds_start == holds_end:
            return False
        if holds_start:
            radius_in = half_width_in(self.shooter.model)
        else:
            radius_in = 0.0 if self.target.is_hull else half_width_in(self.target.model)
        end, border = self.line[holds_end], self.point(span[holds_start])
        if not _hugs_border(self.scene, piece, end, border, _EDGE_IN + radius_in):
            return False
        self.readings.add(readings.EDGE)
        return True


def _hugs_border(scene: Battle, piece: Piece, end: Point, border: Point, strip_in: float) -> bool:
    """Whether no point of the stretch from a line's end to the piece's border is further in than the strip."""
    near_end = scene.remember(
        ("edges near", piece.id, end, strip_in),
        lambda: [edge for edge in piece.edges if within(off_segment_in(end, *edge), strip_in)],
    )
    if not near_end:
        return False
    if any(within(off_segment_in(border, *edge), strip_in) for edge in near_end):
        return True
    return runs_inside((end, border), (Region(edge, strip_in) for edge in piece.edges))


def layers(stretches: Sequence[Stretch]) -> Sequence[Stretch]:
    """The same ground in order, with each overlap counted once, as the denser piece."""
    if len(stretches) < 2:
        return stretches
    found = []
    for start_in, end_in in pairwise(sorted({at_in for stretch in stretches for at_in in stretch[:2]})):
        if over := [piece for enters_in, leaves_in, piece in stretches if enters_in <= start_in < leaves_in]:
            found.append(Stretch(start_in, end_in, min(over, key=lambda piece: piece.traits.depth_limit_in)))
    return found


def dense_depth(stretches: Sequence[Stretch]) -> tuple[float, float]:
    """The depth, and how much of the depth that blocks it makes up. [Terrain Dense p.19; Densité des Terrains p.48]"""
    depth_in = share = 0.0
    for enters_in, leaves_in, piece in layers(stretches):
        depth_in += leaves_in - enters_in
        share += (leaves_in - enters_in) / piece.traits.depth_limit_in
    return depth_in, share
