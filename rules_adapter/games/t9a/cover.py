"""Soft and hard cover, judged for each shooter by the share of the target's side that is hidden [14.C.d]."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ....core.shapes import Shape
from ... import drawing
from ...geometry import Region, along, hull, joined
from .footprints import Footprint, Side
from .limits import EQUAL_IN, inside, most
from .obstacles import Corridor, Watcher, standing
from .shadows import Cast, Flat, Round, Screen, Vantage, best_vantage
from .terrain import defends, elevated
from .traits import STATURE, Height, Piece
from .units import Regiment

Cover: TypeAlias = Literal["none", "soft", "hard"]

TO_HIT: dict[Cover, int] = {"none": 0, "soft": -1, "hard": -2}
COVER_READING = "The shooter picks the point that it looks from, and any cover must hide more than half of the side."
_SHARE_STEP = 0.004  # the least hidden share is found to within this


class Exposure(NamedTuple):
    """The target's side that faces a shooter, and what casts shadows on it."""

    name: Side
    side: Flat | Round
    screens: list[Screen]
    """The screen of each cast."""
    casts: list[Cast]
    hard: list[Cast]


class BestShot(NamedTuple):
    exposure: Exposure
    vantage: Vantage

    @property
    def share(self) -> float:
        return min(self.vantage.hidden_in / self.exposure.side.length_in, 1)

    def shapes(self) -> Iterator[Shape]:
        """The lines to the ends of the side, the shadows on it, and what casts them."""
        side, (_, eye, shadows) = self.exposure.side, self.vantage
        cast = {screen: span for screen, span in zip(self.exposure.screens, shadows, strict=True) if span[0] < span[1]}
        start, end = side.whole(eye)
        yield from drawing.outlines({screen.region: None for screen in cast}, filled=False, dashed=True)
        yield drawing.line((start, eye, end), dashed=True)
        yield drawing.line((start, end), "yes")
        for span in joined((a, b) for a, b in shadows if a < b):
            stretch = side.stretch(span, eye)
            yield from drawing.outlines([hull([Region((eye, *stretch))])], "no")
            yield drawing.line(stretch, "no")
        yield drawing.label(along(along(start, end, 0.5), eye, 0.15), f"{self.share:.0%} hidden")


class CoverJudge:
    """The cover of one unit from the models of another."""

    def __init__(self, corridor: Corridor, volley_fire: bool = False) -> None:
        self._corridor, self._volley_fire = corridor, volley_fire
        self._scene, self._target = corridor.scene, corridor.target
        self._exposures: dict[tuple[Watcher, Side], Exposure] = {}

    def cover_from(self, base: Footprint) -> Cover:
        exposure = self._exposure(base)
        half_in = exposure.side.length_in / 2 + EQUAL_IN

        def hide_most(casts: Sequence[Cast]) -> bool:
            return bool(casts) and best_vantage(base.front_edge, casts, half_in, lambda _: half_in).hidden_in > half_in

        if not hide_most(exposure.casts):
            return "none"
        return "hard" if len(exposure.hard) == len(exposure.casts) or hide_most(exposure.hard) else "soft"

    def best_shot(self, bases: Sequence[Footprint]) -> BestShot:
        """The least share, hard and soft together, that any of the bases can get."""
        shots: list[BestShot] = []
        for base in bases:
            shots.append(self._best_from(base, min((shot.share for shot in shots), default=math.inf)))
            if not shots[-1].share:
                break
        return min(shots, key=lambda shot: shot.share)

    def _best_from(self, base: Footprint, share_to_beat: float) -> BestShot:
        exposure = self._exposure(base)
        length_in = exposure.side.length_in

        def worth_in(least_in: float) -> float:
            return min(least_in, share_to_beat * length_in) - _SHARE_STEP * length_in

        return BestShot(exposure, best_vantage(base.front_edge, exposure.casts, 0, worth_in))

    def _exposure(self, base: Footprint) -> Exposure:
        boundary = self._target.boundary
        key = watcher, name = self._corridor.watcher(base, self._volley_fire), boundary.arc_of(base.location)
        if key not in self._exposures:
            side = Round(boundary) if boundary.is_round else Flat(boundary, name)
            screens = [screen for unit in self._corridor.units for screen in self._unit_screens(unit, watcher)]
            screens += filter(None, map(self._piece_screen, self._corridor.ground(watcher)))
            casts = [(screen, cast) for screen in screens for cast in side.casts(screen)]
            hard = [cast for screen, cast in casts if screen.is_hard]
            self._exposures[key] = Exposure(name, side, [s for s, _ in casts], [cast for _, cast in casts], hard)
        return self._exposures[key]

    def _unit_screens(self, unit: Regiment, watcher: Watcher) -> list[Screen]:
        scene, troops = self._scene, self._target.troops
        from_above = most(len(elevated(scene, self._target)), len(troops))
        blocking_level = max(watcher.level, troops.level)

        def is_noticed(height: Height) -> bool:
            return height != "standard" or "gigantic" not in (watcher.height, troops.height)

        if unit.troops.is_skirmishing:
            is_under = (from_above or watcher.is_elevated) and not elevated(scene, unit)
            counts = is_noticed(unit.troops.height) and STATURE[unit.troops.height] > watcher.sees_over
            return [Screen(unit.id, unit.boundary, is_hard=False)] if counts and not is_under else []
        hard = standing(scene, unit, watcher, from_above, lambda level, _: level >= blocking_level)
        noticed = standing(scene, unit, watcher, from_above, lambda _, height: is_noticed(height))
        screens = [Screen(*obstacle, is_hard=True) for obstacle in self._corridor.sealed(unit, hard)]
        if noticed != hard:
            screens += [Screen(*obstacle, is_hard=False) for obstacle in self._corridor.sealed(unit, noticed)]
        return screens

    def _piece_screen(self, piece: Piece) -> Screen | None:
        boundary, is_towering = self._target.boundary, self._target.troops.mostly("towering_presence")
        match piece.kind:
            case "impassable" | "forest":
                return Screen(piece.id, piece, is_hard=piece.kind == "impassable")
            case "hill":
                return Screen(piece.id, piece, is_hard=not inside(boundary, piece), within=False)
            case "field" | "ruins" if not is_towering:
                return Screen(piece.id, piece, is_hard=piece.kind == "ruins", behind=False)
            case "wall" if not is_towering and defends(boundary, piece):
                return Screen(piece.id, piece, is_hard=True)
        return None
