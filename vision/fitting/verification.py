"""A second opinion from the verifier, on each round base that may or may not be a model's."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ...core.arrays import Floats
from ...core.bases import Rect
from ...models.parameters import logistic, logit
from .footprints import Footprint

Verify: TypeAlias = Callable[[Sequence[Footprint]], Floats]
"""The verifier's log-odds for each."""
UNDECIDED, MOST_VERIFIED = (0.15, 0.93), 60
"""Only beliefs between these are worth its time, and only so many of them, the most evenly balanced first."""
SAY, VAGUE = 0.35, 1.5
"""The share of its log-odds that is added, since it repeats much of what the scene network has said. Log-odds nearer 0
than the second are left out: it gives those to true models that are half hidden, or small for their base."""


def reconsider(footprints: Sequence[Footprint], verify: Verify) -> None:
    """Rectangles are left to their blocks: the verifier cannot tell a stand of small figures from half of one."""
    unsure = [each for each in footprints if UNDECIDED[0] < each.belief < UNDECIDED[1]]
    unsure = [each for each in unsure if not isinstance(each.base, Rect)]
    unsure = sorted(unsure, key=lambda each: abs(each.belief - 0.5))[:MOST_VERIFIED]
    for footprint, odds in zip(unsure, verify(unsure), strict=True):
        footprint.belief = float(logistic(logit(footprint.belief) + SAY * odds * (abs(odds) > VAGUE)))
