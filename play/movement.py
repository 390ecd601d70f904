"""Moves a unit's models to where a scan has them, and keeps together a formation that it found only part of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.table import Model
from ..vision.following.evidence import Evidence
from ..vision.following.formations import FIT_IN, LEAST_MODELS, Motion
from ..vision.following.looks import places_of
from ..vision.following.matching import cheapest_pairs
from .draft import Draft
from .positions import has_turned, measured_again, moved_to

MOST_MOVE = 0.75
"""If this share of a unit has moved as one body, so has the rest, however little."""
CARRIED_ERROR_IN, SEARCHED_ERROR_IN = 0.15, 0.4


@dataclass
class Movement:
    """Of one unit. Its known models are where the camera last saw them."""

    pairs: list[tuple[Model, Model]]
    """Known, and found."""
    missing: list[Model]
    motion: Motion | None = None
    error_in: float = CARRIED_ERROR_IN
    """Of a place that `motion` gives."""

    def search(self, spare: Sequence[Model], evidence: Evidence) -> None:
        """If the scan clearly found too few of them, lets the pixels say where they went. `spare` are unclaimed."""
        movers = [(old, new) for old, new in self.pairs if evidence.place_of(old) == "open" and evidence.is_empty(old)]
        gone = [model for model in self.missing if evidence.is_empty(model)]
        models = [old for old, _ in movers] + gone
        clear = sum("faint" not in new.doubts for _, new in movers)
        if not gone or clear > MOST_MOVE * len(models) or not (motion := evidence.whereabouts(models)):
            return
        found = [new for _, new in movers] + list(spare)
        misses = abs(motion.of(places_of(models))[:, None] - places_of(found))
        landed = [(models[row], found[column]) for row, column in cheapest_pairs(misses, SEARCHED_ERROR_IN)]
        placed = {old.id for old, _ in landed}
        self.pairs = [pair for pair in self.pairs if pair not in movers] + landed
        self.missing = [model for model in [*self.missing, *(old for old, _ in movers)] if model.id not in placed]
        self.motion, self.error_in = motion, SEARCHED_ERROR_IN

    def apply(self, draft: Draft, evidence: Evidence) -> set[str]:
        """Gives the ids of those that moved. Those still `missing` afterwards are not with the unit."""
        movers = [(old, new) for old, new in self.pairs if _has_moved(old, draft.models[old.id], new, evidence, draft)]
        if len(movers) >= 2 and len(movers) > MOST_MOVE * len(self.pairs) and (fitted := _as_one_body(self.pairs)):
            movers = self.pairs
            if self.motion is None or len(movers) >= LEAST_MODELS:
                self.motion, self.error_in = fitted, CARRIED_ERROR_IN
        moved = {old.id for old, _ in movers}
        blocks = {block: draft.new_id("b") for block in dict.fromkeys(new.block for _, new in movers) if block}
        for old, new in self.pairs:
            model = draft.models[old.id]
            if old.id in moved:
                draft.put(self._landed(model, new).but(block=blocks.get(new.block or "")))
            elif old.id in draft.placed:
                draft.placed[old.id] = new.x_in, new.y_in
            elif evidence.is_fresh_view:
                draft.put(measured_again(model, new))
        if self.motion and (len(movers) >= LEAST_MODELS or self.error_in == SEARCHED_ERROR_IN):
            for model in [draft.models[each.id] for each in self.missing]:
                if evidence.may_hide(carried := self._carried(model, self.motion)) and not _is_taken(carried, movers):
                    draft.put(carried.but(block=None, doubts=("hidden",)))
                    moved.add(model.id)
        self.missing = [model for model in self.missing if model.id not in moved]
        return moved

    def _landed(self, model: Model, found: Model) -> Model:
        """A base that was hard to see is steadied by its place in the formation."""
        landed = moved_to(model, found, self.motion.turn_deg if self.motion else None)
        if self.motion is None or found.error_in <= self.error_in:
            return landed
        carried = self._carried(model, self.motion)
        return measured_again(landed, carried.but(z_in=landed.z_in, doubts=landed.doubts), is_independent=False)

    def _carried(self, model: Model, motion: Motion) -> Model:
        place = complex(motion.of(places_of([model]))[0])
        return model.but(
            x_in=round(place.real, 3),
            y_in=round(place.imag, 3),
            facing_deg=None if model.facing_deg is None else round(model.facing_deg + motion.turn_deg, 1) % 360,
            error_in=max(model.error_in, self.error_in),
        )


def _has_moved(seen: Model, model: Model, found: Model, evidence: Evidence, draft: Draft) -> bool:
    """`seen` is the model where the camera last had it, which is elsewhere if a player has put it right."""
    if evidence.place_of(seen) == "untouched":
        return False
    apart_in = min(math.dist((each.x_in, each.y_in), (found.x_in, found.y_in)) for each in (seen, model))
    is_pivoted = model.id not in draft.placed and has_turned(seen, found) and evidence.is_new(found) is not False
    return apart_in > evidence.slack_in(seen, found) or is_pivoted


def _as_one_body(pairs: Sequence[tuple[Model, Model]]) -> Motion | None:
    starts, ends = (places_of(models) for models in zip(*pairs, strict=True))
    motion = Motion.fitted(starts, ends)
    return motion if np.quantile(abs(motion.of(starts) - ends), 0.8) < FIT_IN else None


def _is_taken(model: Model, pairs: Sequence[tuple[Model, Model]]) -> bool:
    return any(math.dist((model.x_in, model.y_in), (new.x_in, new.y_in)) < FIT_IN for _, new in pairs)
