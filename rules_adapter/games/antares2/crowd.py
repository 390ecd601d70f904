"""What other models do to one line of sight. [LdV Bloquée p.18-19]"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Generic, TypeAlias

from ...geometry import SLACK_IN, Frame, Region, Segment, bearing_deg, crosses, gap_in, within
from ...geometry.regions import AnyRegion
from .ground import stands_on
from .models import SMALL, Part, footprint, is_probe, size, unit_size
from .screens import Stance
from .traits import Battle, Model

FORMATION_IN = 1.0

Ends: TypeAlias = tuple[str, str]
"""The ids of a line's shooter and target."""


def blocking_test(
    scene: Battle, shooter: Stance, target: Stance | None, ignored: frozenset[str]
) -> Callable[[Model], bool]:
    """Which models can block a line between the two. With no target, it is a medium one on open ground.

    [Exceptions aux LdV Bloquées p.19; Taille et LdV p.20; Terrain Surélevé p.20; Petit p.43]
    """
    ends = [shooter, target] if target else [shooter]
    is_small_target = target is not None and target.is_small
    least_size = max(unit_size(scene, shooter.model), SMALL if is_small_target else SMALL + 1)
    crews_unit = shooter.model.squad_id if shooter.is_crew else None
    heights = None
    if any(end.is_high for end in ends):
        high = (piece for piece in scene.features if piece.traits.overlooks is not None)
        heights = [piece for piece in high if not any(piece in end.overlooks for end in ends)]

    def can_block(model: Model) -> bool:
        role = model.traits.role
        return (
            (role == "trooper" or (role == "weapon" and model.squad_id != crews_unit))
            and model.id not in ignored
            and model.squad_id not in ignored
            and not is_probe(scene, model)
            and size(scene, model) >= least_size
            and (heights is None or any(stands_on(model, piece) for piece in heights))
        )

    return can_block


class Sieve(Generic[AnyRegion]):
    """Regions that many lines are tried against."""

    def __init__(self, regions: Sequence[AnyRegion]) -> None:
        self.regions = regions
        self._circles = [(*region.centre, region.reach_in + SLACK_IN, region) for region in regions]

    def beside(self, line: Segment, within_in: float = 0.0) -> list[AnyRegion]:
        """Those within a distance of the line, and a few more."""
        (x0, y0), (x1, y1) = line
        length_in = math.hypot(x1 - x0, y1 - y0)
        dx, dy = ((x1 - x0) / length_in, (y1 - y0) / length_in) if length_in else (1.0, 0.0)
        left_in, middle_in, half_in = y0 * dx - x0 * dy, x0 * dx + y0 * dy + length_in / 2, length_in / 2 + within_in
        return [
            region
            for x, y, reach_in, region in self._circles
            if abs(y * dx - x * dy - left_in) - within_in <= reach_in
            and abs(x * dx + y * dy - middle_in) - half_in <= reach_in
        ]


class Crowd:
    """The models near the lines between two units that can block them."""

    def __init__(
        self, scene: Battle, near: Iterable[Model], can_block: Callable[[Model], bool], parties: Sequence[str]
    ) -> None:
        self._scene, self._can_block = scene, can_block
        models = list(filter(can_block, near))
        self.comrades = Sieve(footprint(*(model for model in models if model.squad_id in parties)))
        self.others = Sieve(footprint(*(model for model in models if model.squad_id not in parties)))
        self._bases = {model.id: model for model in models}
        self._culprits = scene.measured.remember("culprits", dict[Ends, str])
        self._latest = ""

    def meets_a_suspect(self, line: Segment, ends: Ends) -> bool:
        """A quick yes: a line mostly ends on the model that it did in the last trial, or that its neighbour did."""
        base = self._bases.get(self._culprits.get(ends, self._latest))
        if base is None or base.id in ends or not crosses(base, *line):
            return False
        self._culprits[ends] = base.id
        return True

    def models_across(self, line: Segment, ends: Ends) -> Iterator[Part]:
        for sieve in (self.comrades, self.others):
            for part in sieve.beside(line):
                if part.id not in ends and crosses(part, *line):
                    self._culprits[ends] = self._latest = part.id
                    yield part

    def formations_across(self, line: Segment) -> Iterator[tuple[Model, Model]]:
        """For each third unit that the line goes through, two of its models that it passes between."""
        units: dict[str, list[Part]] = {}
        for part in self.others.beside(line, FORMATION_IN):
            units.setdefault(self._scene.figure(part.id).squad_id, []).append(part)
        for name, parts in units.items():
            if any(within(gap_in(Region(line), part), FORMATION_IN) for part in parts):
                pair = _straddling(line, [self._scene.figure(part.id) for part in parts])
                if pair := pair or _straddling(line, filter(self._can_block, self._scene.squad(name).figures)):
                    yield pair


def _straddling(line: Segment, models: Iterable[Model]) -> tuple[Model, Model] | None:
    """Two models such that the line crosses the segment between their centres, as near to the line as may be."""
    frame, length_in = Frame(line[0], bearing_deg(*line)), math.dist(*line)
    places = sorted(((*frame.local(model.centre), model) for model in models), key=lambda place: abs(place[1]))
    lefts = [place for place in places if place[1] > SLACK_IN]
    rights = [place for place in places if place[1] < -SLACK_IN]
    for (ahead_a, left_a, a), (ahead_b, left_b, b) in product(lefts, rights):
        if SLACK_IN < ahead_a + (ahead_b - ahead_a) * left_a / (left_a - left_b) < length_in - SLACK_IN:
            return a, b
    return None
