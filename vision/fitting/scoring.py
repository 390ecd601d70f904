"""Scores footprints as models, from what the networks cannot know: sizes, company, looks and room to stand."""

import math
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Mask
from ...core.bases import Rect
from ...models.detections import CLEAR, LIKELY
from ...models.parameters import logit
from .footprints import Footprint, centres_in, column, likenesses, near_pairs
from .units import UNIT_GAP_IN

SURE, DOUBTFUL = 0.5, 0.2
"""Beliefs from which a footprint is a model, or is offered to the player as a possible one."""
DOUBTFUL_IN_SCENE = 0.24
"""The scene network believes a little in any part of a figure, so it takes more to be offered."""
USUAL_LIKENESS, FEWEST_IN_AN_ARMY = 0.7, 4
INSPECTORS_SAY = (-3, 6)
"""Limits on its log-odds. It may not veto: it doubts some real figures that are small, smooth and blurred."""
USUAL_ODDS = 4.0
"""If it thinks less than this of the clear models, their style is new to it, and all its odds are raised."""
MISREADS = (0.6, 0.75, 0.85), (0.45, 0.3, 0)
"""By the lesser of its score and belief: how far a base's edge may be out, in its widths. Of such unclear ones with
nothing to vouch for them, one in five is part of a larger base, which the error of the rim does not show."""
MOST_MISREAD_IN = 1.0


def model_features(footprints: Sequence[Footprint]) -> dict[str, Floats]:
    """The inputs of the regression `is_model`."""
    names = "score", "context_score", "weight", "misfit", "length_in", "is_hull", "model_odds"
    score, context, weight, misfit, length, hull, odds = (column(footprints, name) for name in names)
    alike = likenesses(footprints)
    clear = (score > CLEAR) & (context > LIKELY)
    unfamiliarity = max(0, USUAL_ODDS - float(np.median(odds[clear]))) if clear.any() else 0
    return {
        "score": logit(score),
        "context_score": logit(context),
        "inspector": np.clip(odds + unfamiliarity, *INSPECTORS_SAY),
        "wide_only": (weight < 0.5) * 1.0,
        "comrades": np.sqrt(np.minimum(_comrades(footprints, alike), 1)),
        "army_paint": _likeness_to_an_army(footprints, alike, clear),
        "hull": hull,
        "misfit": (1 - hull) * np.clip(misfit - 1, 0, 6) / np.maximum(1, length / 1.5),
        "rect": np.array([isinstance(footprint.base, Rect) for footprint in footprints], float),
    }


def clarity_features(footprints: Sequence[Footprint]) -> dict[str, Floats]:
    """The inputs of the regression `place_growth`. The inspector's own error misses that it has the wrong rim."""
    return {
        "score": logit(column(footprints, "score").clip(min=0.3)),
        "inspector": column(footprints, "model_odds").clip(0, 9),
        "misfit": np.log1p(column(footprints, "misfit")),
    }


def misread_in(footprint: Footprint, comrades: Sequence[Footprint]) -> float:
    """The error to add for an outline of the wrong rim. A clear comrade, a block or the player can vouch for it."""
    if footprint.is_hull or footprint.block is not None or footprint.belief == 1:
        return 0.0
    own, *others = (min(each.score, each.belief) for each in (footprint, *comrades) if each.base == footprint.base)
    widths = float(np.interp(own, *MISREADS)) * (max(others, default=0) < MISREADS[0][-1])
    return min(widths * math.sqrt(footprint.sides_in.prod()), MOST_MISREAD_IN)


def _comrades(footprints: Sequence[Footprint], likeness: Floats) -> Floats:
    """For each, how many well-seen models stand near it on the same base and look like it."""
    first, second, apart = near_pairs(footprints, UNIT_GAP_IN)
    sizes, scores = column(footprints, "sides_in"), column(footprints, "score")
    alike = (sizes[first] == sizes[second]).all(axis=1) * (apart > 0.8 * sizes[first].min(axis=1))
    alike = np.tile(alike * likeness[first, second], 2)
    return np.asarray(np.bincount(np.r_[first, second], alike * scores[np.r_[second, first]] ** 4, len(footprints)))


def _likeness_to_an_army(footprints: Sequence[Footprint], likeness: Floats, clear: Mask) -> Floats:
    """For each, how like it is to the three most like it among the clear models, anywhere on the table.

    With hardly any clear models there is no army to be unlike, and each gets the benefit of the doubt.
    """
    sample = np.flatnonzero(clear)[:: clear.sum() // 150 + 1]
    centres = centres_in(footprints)
    elsewhere = np.linalg.norm(centres[:, None] - centres[sample], axis=2) > 0.3
    alike = np.sort(likeness[:, sample] * elsewhere, axis=1)[:, -3:].sum(axis=1) / 3
    return np.asarray(np.maximum(alike, USUAL_LIKENESS * (1 - clear.sum() / FEWEST_IN_AN_ARMY)))
