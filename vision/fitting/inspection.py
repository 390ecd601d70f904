"""Has the inspector look at each base: first as the detector outlined it, and again once its size is chosen."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...calibration.evidence.bases import HULL, RECT, ROUND
from ...core.arrays import Floats, Mask
from ...core.bases import Oval, Round
from ...core.lengths import MM_PER_IN
from ...models.detections import Detections
from ...models.inspector import Findings
from ...models.parameters import Parameters
from ...models.proposals import FAULTS, Proposals
from .footprints import Footprint, Measure, as_proposals

Inspect: TypeAlias = Callable[[Proposals], Findings]

SLACK = 3.5
"""A proposal's own errors are widened by this, since the inspector already leans towards the proposal."""
SIZE_SIGMA, CHOSEN_SIZE_SIGMA = 0.06, 0.03
"""As shares: of a clear outline's size, and of a size that may have been chosen wrongly."""
CLEAR_KIND = 3.5
"""Past these log-odds for one kind of base, the other is not inspected."""
KIND_TRUST = 0.7


class _Looks(NamedTuple):
    shapes: Proposals
    covariances: Floats
    model_odds: Floats
    kind_odds: Floats

    def sigma_in(self, index: int) -> float:
        return math.sqrt(np.mean(self.covariances[index].diagonal()[:2] * self.shapes.halves_in[index] ** 2))

    def measure(self, index: int) -> Measure:
        sides_mm, sizes = self.shapes.halves_in[index] * 2 * MM_PER_IN, self.covariances[index, 2:4, 2:4]
        return Measure(
            width_mm=float(sides_mm.min()),
            depth_mm=float(sides_mm.max()),
            axis_deg=math.degrees(self.shapes.angles[index]) + 90 * int(sides_mm.argmax()),
            size_sigma=math.sqrt(sizes.sum()) / 2,
            proportion_sigma=math.sqrt(sizes.trace() - 2 * sizes[0, 1]),
        )


def inspected(found: Detections, inspect: Inspect, parameters: Parameters) -> list[Footprint]:
    """Each is measured as a round base and as a rectangle, and placed as the likelier. A hull stays as it was seen."""
    rect_odds = np.log((found.kind_scores[:, RECT] + 0.01) / (found.kind_scores[:, ROUND] + 0.01))
    has_base = found.kinds != HULL
    sigmas_in = np.interp(found.scores, *np.array([*parameters.centre_sigmas_in.items()]).T) * error_growths(found)

    def look_as(is_rect: bool, wanted: Mask) -> _Looks:
        proposals = Proposals.around(found.centres, found.rims, np.full(len(found), is_rect))
        shifts = (sigmas_in * np.where(wanted, SLACK, 1))[:, None] / proposals.halves_in
        sizes = np.hypot(SIZE_SIGMA, 0.6 * shifts.mean(axis=1))
        return _look(proposals, np.column_stack([shifts, sizes, sizes, sizes]), wanted, inspect)

    rounds = look_as(False, has_base & (rect_odds < CLEAR_KIND))
    rects = look_as(True, has_base & (rect_odds > -CLEAR_KIND))
    rect_odds += KIND_TRUST * (rects.kind_odds - rounds.kind_odds)
    columns = found.scores, found.context_scores, found.weights, found.widths, found.lengths, rect_odds
    return [
        Footprint(
            *(score, context, weight, width, length, not has_base[index]),
            centre_in=(likelier := rects if odds > 0 or not has_base[index] else rounds).shapes.centres_in[index],
            sigma_in=likelier.sigma_in(index),
            as_round=(oval := rounds.measure(index)),
            as_rect=rects.measure(index),
            rect_odds=odds,
            model_odds=float(likelier.model_odds[index]),
            base=Oval.model_construct(width_mm=oval.width_mm, depth_mm=oval.depth_mm),
            belief=score,
        )
        for index, (score, context, weight, width, length, odds) in enumerate(np.column_stack(columns).tolist())
    ]


def error_growths(found: Detections) -> Floats:
    """Against that of a 28 mm base in a close crop."""
    return np.asarray(np.sqrt(np.maximum(found.lengths * MM_PER_IN, 25) / 28) * np.where(found.weights < 0.5, 2, 1))


def refine(footprints: Sequence[Footprint], inspect: Inspect) -> None:
    """Moves and turns each base, whose size is now known, and sets its errors from how sharply the photo fixes it."""
    proposals = as_proposals(footprints)
    halves, is_rect = proposals.halves_in, proposals.is_rect
    # An oval that turns a little is sheared, and the more so the longer it is.
    fault_per_turn = np.where(is_rect, 1, np.sinh(np.log(halves[:, 0] / halves[:, 1])))
    turns = np.radians([footprint.angle_sigma_deg for footprint in footprints]) * abs(fault_per_turn)
    shifts = np.reshape([footprint.sigma_in for footprint in footprints], (-1, 1)) / halves
    sigmas = np.column_stack([SLACK * shifts, np.full_like(shifts, CHOSEN_SIZE_SIGMA), SLACK * turns + 0.005])
    looks = _look(proposals, sigmas, np.ones(len(proposals), bool), inspect)
    for index, footprint in enumerate(footprints):
        footprint.centre_in, footprint.sigma_in = looks.shapes.centres_in[index], looks.sigma_in(index)
        footprint.model_odds = float(looks.model_odds[index])
        if is_rect[index]:
            footprint.angle_deg = math.degrees(looks.shapes.angles[index])
        elif not isinstance(footprint.base, Round):
            footprint.angle_deg = looks.measure(index).axis_deg + 90 * (fault_per_turn[index] < 0)
        if not isinstance(footprint.base, Round):
            turn_sigma = math.sqrt(looks.covariances[index, 4, 4]) / max(abs(fault_per_turn[index]), 0.01)
            footprint.angle_sigma_deg = math.degrees(turn_sigma)


def _look(proposals: Proposals, sigmas: Floats, wanted: Mask, inspect: Inspect) -> _Looks:
    """Weighs the findings against each proposal's own `sigmas` (n, FAULTS). Those not wanted stay as they are."""
    findings, count = inspect(proposals[wanted]), len(proposals)
    faults, odds, covariances = np.zeros((count, FAULTS)), np.zeros((2, count)), sigmas[..., None] ** 2 * np.eye(FAULTS)
    gains = covariances[wanted] @ np.linalg.inv(covariances[wanted] + findings.covariances)
    faults[wanted] = (gains @ findings.faults[..., None])[..., 0]
    covariances[wanted] -= gains @ covariances[wanted]
    odds[:, wanted] = findings.model_odds, findings.kind_odds
    return _Looks(proposals.corrected(faults), covariances, odds[0], odds[1])
