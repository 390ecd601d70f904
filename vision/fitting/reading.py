"""Has the block reader read each patch of rectangular bases as a whole, and weighs that against what was found."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ...calibration.camera import Camera
from ...calibration.evidence.bases import RECT
from ...core.arrays import Floats, Ints, Mask
from ...core.bases import Base, Rect
from ...core.lengths import MM_PER_IN
from ...models.block_reader import Reading, Window
from ...models.detections import CLEAR, KINDS, RAYS, UNLIKELY, Detections
from ...models.parameters import logistic, logit
from ...models.proposals import DRAWN_SIZE, Proposals, unit_rims
from ..appearance import log_sides
from .footprints import Footprint, as_proposals, column
from .scoring import DOUBTFUL, DOUBTFUL_IN_SCENE

Read: TypeAlias = Callable[[Sequence[Window]], Iterable[Reading]]
Fit: TypeAlias = Callable[[Detections], list[Footprint]]

MARGIN_IN, BORDER_IN, TOUCHING_IN = 1.2, 0.1, 0.3
"""A window reaches so far past its patch. A base that is read must lie this far within it, and this near the rest."""
SQUARE_DEG = 15
RANKED_SHARE, FEWEST_AMONG_ROUNDS = 0.3, 4
"""Where under this share of the clear bases are rectangles, a patch must have so many to be read."""
AMID = 0.1
"""The product of the beliefs in a cell's opposite neighbours, from which it is amid its block."""
SAME, RIVAL = 0.55, 0.35
"""Two outlines are of one base if they share the first part of their union. They cannot both be bases if they share
the second part of the smaller."""
UNLISTED = 0.25
"""As a logarithm: a base that is read this far from every size that the player listed counts for nothing."""
SAY, EVEN, RIVALS_SAY = 6.0, 0.3, 1.5
"""In log-odds, for a clear reading: what is added to a belief for each step of the reader's chance above the second,
and what is taken for each step of a rival's. A vague reading, as of an unfamiliar style, has less say."""
NEW_EVEN, NEW_OWN = 0.55, 0.6
"""For a base that only the reader found: the chance that counts neither way, and the say of the other networks."""


def reread(
    footprints: Sequence[Footprint], camera: Camera, read: Read, fit: Fit, listed: Sequence[Base]
) -> list[Footprint]:
    """Changes the rectangles' beliefs, but for those that the player named. Gives the candidates that they lack.

    A patch whose bases are all clear is not read: that would mend as few as it spoilt. Nor is a small one on a table
    of round bases, since the reader expects a block, and would see one in any plinth.
    """
    rects = [f for f in footprints if isinstance(f.base, Rect) and not f.is_hull and f.belief > DOUBTFUL]
    shapes, beliefs = as_proposals(rects), column(rects, "belief")
    is_unclear = (column(rects, "score") < CLEAR) | np.array(["hidden" in f.doubts for f in rects], bool)
    clear = [isinstance(f.base, Rect) for f in footprints if f.score > CLEAR and not f.is_hull]
    fewest = 1 if sum(clear) >= RANKED_SHARE * len(clear) else FEWEST_AMONG_ROUNDS
    patches = [each for each in _patches(shapes, beliefs) if is_unclear[each[0]].any() and len(each[0]) >= fewest]
    if not patches:
        return []
    windows = [Window.around(_rims(shapes[each]).reshape(-1, 2), angle, MARGIN_IN, camera) for each, angle in patches]
    readings, clarities = [], np.zeros(len(rects))
    for (members, _), window, reading in zip(patches, windows, read(windows), strict=True):
        readings.append(own := _own(_as_listed(reading, listed), window, shapes[members]))
        clarities[members] = (own.chances**3).sum() / ((own.chances**2).sum() + 0.3)
    bases, chances = _merged(readings)
    is_same, is_rival = _likeness(shapes, bases)
    seconded, rivalled = ((mask * chances).max(axis=1, initial=0) for mask in (is_same, is_rival))
    odds = logit(beliefs) + clarities * (SAY * (seconded - EVEN) - RIVALS_SAY * rivalled)
    for footprint, belief in zip(rects, logistic(odds), strict=True):
        footprint.belief = max(float(belief), _least_belief(footprint))

    is_new = ~is_same.any(axis=0) & (chances > DOUBTFUL)
    added = fit(_detections(bases[is_new], chances[is_new]))
    odds = NEW_OWN * logit(column(added, "belief")) + SAY * (chances[is_new] - NEW_EVEN)
    for footprint, belief in zip(added, logistic(odds), strict=True):
        footprint.belief = float(belief)
    return added


def _least_belief(footprint: Footprint) -> float:
    """The player's word stands. A hidden cell amid a block stays on offer, since the reader cannot see there either."""
    is_hidden_amid = "hidden" in footprint.doubts and footprint.features.get("between", 0) > AMID
    return 1.0 if footprint.belief == 1 else min(footprint.belief, DOUBTFUL_IN_SCENE) * is_hidden_amid


def _patches(shapes: Proposals, beliefs: Floats) -> Iterator[tuple[Ints, float]]:
    """Rectangles that touch and lie square to one another, with their angle. A faint one's angle is not trusted."""
    turns = np.exp(4j * shapes.angles)
    is_square = abs(np.angle(turns[:, None] / turns)) < math.radians(4 * SQUARE_DEG)
    touches, free = _gaps_in(shapes, shapes) < TOUCHING_IN, np.ones(len(shapes), bool)
    for seed in (index for index in np.argsort(-beliefs) if free[index]):
        members = _reached(touches & free & (is_square[seed] | (beliefs < UNLIKELY)), np.arange(len(shapes)) == seed)
        free[members] = False
        yield members, float(np.angle(beliefs[members] ** 2 @ turns[members])) / 4


def _reached(leads_to: Mask, starts: Mask) -> Ints:
    while ((more := starts | leads_to[starts].any(axis=0)) != starts).any():
        starts = more
    return np.flatnonzero(starts)


def _as_listed(reading: Reading, listed: Sequence[Base]) -> Reading:
    sides = np.log(np.sort(2 * MM_PER_IN * reading.bases.halves_in, axis=1))
    misfits = abs(sides[:, None] - log_sides(base for base in listed if isinstance(base, Rect))).max(axis=2)
    return reading[misfits.min(axis=1, initial=np.inf) < UNLISTED] if listed else reading


def _own(reading: Reading, window: Window, patch: Proposals) -> Reading:
    """Less what the window cuts short, and what is of another block."""
    bases = reading.bases
    reaches_in = abs((bases.centres_in - window.centre_in) @ window.axes.T) + bases.halves_in
    whole = (window.halves_in - reaches_in).min(axis=1) > BORDER_IN
    leads_to = (_gaps_in(bases, bases) < TOUCHING_IN) & whole & (reading.chances[:, None] > UNLIKELY)
    return reading[_reached(leads_to, whole & (_gaps_in(patch, bases) < 0).any(axis=0))]


def _merged(readings: Sequence[Reading]) -> tuple[Proposals, Floats]:
    """A base that two windows read keeps the higher chance."""
    bases = Proposals.joined(*(each.bases for each in readings))
    chances = np.concatenate([each.chances for each in readings])
    kept = ~(_likeness(bases, bases)[0] & (chances[:, None] < chances)).any(axis=1)
    return bases[np.flatnonzero(kept)], chances[kept]


def _overlaps_in(shapes: Proposals, others: Proposals) -> Floats:
    """(shapes, others, 2): along each axis of the second, as if the first were square to it. A gap is negative."""
    apart = abs(np.einsum("sod,oad->soa", shapes.centres_in[:, None] - others.centres_in, others.axes))
    is_across = abs(np.sin(shapes.angles[:, None] - others.angles))[..., None] > math.sqrt(0.5)
    halves = np.where(is_across, shapes.halves_in[:, None, ::-1], shapes.halves_in[:, None])
    return np.asarray(np.minimum(halves + others.halves_in - apart, 2 * np.minimum(halves, others.halves_in)))


def _gaps_in(shapes: Proposals, others: Proposals) -> Floats:
    return np.asarray(-_overlaps_in(shapes, others).min(axis=2))


def _likeness(shapes: Proposals, others: Proposals) -> tuple[Mask, Mask]:
    """(shapes, others): whether two are of one base, and whether they are rivals."""
    shared = _overlaps_in(shapes, others).clip(0).prod(axis=2)
    areas, other_areas = 4 * shapes.halves_in.prod(axis=1)[:, None], 4 * others.halves_in.prod(axis=1)
    is_same = shared > SAME * (areas + other_areas - shared)
    return is_same, ~is_same & (shared > RIVAL * np.minimum(areas, other_areas))


def _rims(bases: Proposals, size: float = 1) -> Floats:
    return np.asarray(bases.centres_in[:, None] + size * unit_rims(RAYS, 0)[0][1] @ bases.frames)


def _detections(bases: Proposals, chances: Floats) -> Detections:
    kind_scores = np.outer(chances, np.eye(len(KINDS))[RECT])
    return Detections(bases.centres_in, _rims(bases, DRAWN_SIZE["rect"]), kind_scores, np.ones(len(bases)), chances)
