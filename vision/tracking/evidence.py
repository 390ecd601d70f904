"""What the pixels say about a place, whatever the network found there. Alone, the network would flicker."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Literal, TypeAlias

import cv2
import numpy as np

from ...core.arrays import Mask
from ...core.bases import Rect
from ...core.table import Model, Table, own_error_in
from ..appearance import places_of, radius_in
from ..sightlines import apart_in
from ..top_view import LEAST_PX_PER_IN, Shot, Spots, TopView, outside, share
from .changes import Changes, patches_of
from .formations import Motion
from .ground import Ground
from .templates import find_again

Place: TypeAlias = Literal["untouched", "open", "unseen"]
"""An open place is in view, and the model there may have moved."""

LEAST_MOVE_IN, LEAST_MOVE_BY_HAND_IN = 0.12, 0.3
TOUCHED, STIRRED, REPLACED = 0.08, 0.3, 0.55
"""Shares of a base's pixels that have changed."""
HIDES_IN = 1.0
ALIKE = 0.75
"""A correlation from which two patches show the same thing, whatever the lamp."""
COLOUR_STEP, RARE_COLOUR, BARE = 20, 0.004, 0.2
BUSIER = 1.45
"""A figure in the colours of the mat still has more fine detail than this, against the ground round it."""
CLOSE_BY_IN = 0.1, 2.5
HIDDEN_SHARE, SHADOW_IN = 0.5, 0.4
WHOLE_VIEW = 0.97
COVER_THICK_IN, COVER_SQ_IN, COVER_SHARE = 1.1, 4.0, 0.3
ANOTHER_COLOUR = 22.0
FLAT, SMOOTH = 0.45, 0.55
MISREAD_IN, MISREAD_RADII = 1.0, 1.2
"""A base that is half hidden, or taken for another size, can be so far out."""


class Evidence:
    """With no picture, the scan is taken at its word."""

    has_picture = False
    shot: Shot | None = None
    before: TopView | None = None
    """The last picture."""
    sees_all = True
    """Whether a model that is nowhere in the scan is nowhere on the mat."""
    is_fresh_view = True
    """Whether the scan's errors are independent of the last one's."""
    names_newcomers = False
    """Whether the scan's ids are the game's own, as when a logged photo is tracked again."""

    @property
    def is_by_hand(self) -> bool:
        return self.shot is not None and self.is_fresh_view

    def place_of(self, model: Model) -> Place:
        return "open"

    def slack_in(self, model: Model, found: Model) -> float:
        """How far apart the two may be, and the model still not have moved."""
        return max(LEAST_MOVE_IN, math.hypot(model.error_in, found.error_in))

    def is_empty(self, model: Model) -> bool:
        """Whether its place shows, and it is not there."""
        return True

    def is_surely_empty(self, model: Model) -> bool:
        """By the ground alone, whatever base the scan has there, and surely enough to call it a loss."""
        return self.is_empty(model)

    def is_new(self, found: Model) -> bool | None:
        """Whether nothing like it stood there before. None if there is no telling."""
        return None

    def may_hide(self, model: Model) -> bool:
        """Whether a model that ought to be there could have been overlooked."""
        return False

    def shows(self, model: Model) -> bool:
        """Whether its base is in view, with no other model and no known terrain in front of it."""
        return True

    def has_stepped(self, model: Model, found: Model) -> bool | None:
        """Whether a base that seems to have shifted has bared the ground where it was. None if that does not show."""
        return True

    def is_bare_at_the_border(self, model: Model) -> bool | None:
        """For a place that is cut off, whether the part that shows is bare. None if too little does."""
        return None

    def stood_before(self, model: Model) -> bool:
        """Whether the last picture shows something at its place."""
        return False

    def came_from_the_mat(self, found: Sequence[Model]) -> bool:
        """Whether the last picture shows these newcomers somewhere else."""
        return False

    def whereabouts(self, models: Sequence[Model]) -> Motion | None:
        """Where models that the scan did not find have gone, if the pixels show it."""
        return None


class HandheldEvidence(Evidence):
    """A photo from another place than the last. Figures lean another way, so only the ground can be compared."""

    has_picture = True

    def __init__(self, shot: Shot, before: TopView | None, known: Table, found: Sequence[Model]) -> None:
        self.shot, self.top, self.before, self._found = shot, shot.top, before, found
        self._known, self._terrain = known.models, known.terrain
        self.sees_all = bool(self.top.shows[self.top.on_mat].mean() > WHOLE_VIEW)

    def place_of(self, model: Model) -> Place:
        return "open" if share(self.top.shows_sharply, self.top.base(model, 0.2)) == 1 else "unseen"

    def slack_in(self, model: Model, found: Model) -> float:
        return max(LEAST_MOVE_BY_HAND_IN, 1.3 * super().slack_in(model, found))

    def is_empty(self, model: Model) -> bool:
        is_taken = share(self._bases, self.top.base(model, -0.08)) > HIDDEN_SHARE / 2
        return self.place_of(model) == "open" and (is_taken or self._shows_ground(model))

    def is_surely_empty(self, model: Model) -> bool:
        return self.place_of(model) == "open" and self._shows_ground(model)

    def is_new(self, found: Model) -> bool | None:
        before = self.before
        if before is None or share(before.shows, base := before.base(found, -0.08)) < 1:
            return None
        if before.is_vacant(base) or self._ground_before.is_bare(base):
            return True
        return (
            None if share(self._vacated, base) > STIRRED else self._ground_before.is_bare(outside(self._vacated, base))
        )

    def may_hide(self, model: Model) -> bool:
        return not self.is_surely_empty(model)

    def shows(self, model: Model) -> bool:
        in_the_way = share(self._figures | self._behind_terrain, self.top.base(model, -0.08))
        return self.place_of(model) == "open" and in_the_way < HIDDEN_SHARE

    def has_stepped(self, model: Model, found: Model) -> bool | None:
        if apart_in(model, found) > max(MISREAD_IN, MISREAD_RADII * radius_in(model)):
            return True
        base = self.top.base(model, -0.05)
        if self.top.is_vacant(base):
            return True
        if share(self._figures, base) > 1 - STIRRED / 2:
            return None
        return self._ground.is_bare(outside(self._figures, base))

    def is_bare_at_the_border(self, model: Model) -> bool | None:
        top, (rows, columns) = self.top, self.top.base(model, -0.08)
        places = top.view.to_table(np.column_stack([columns, rows]))
        shown = top.camera.sees(places) & (top.camera.px_per_in(places)[:, 1] >= LEAST_PX_PER_IN)
        if not len(shown) or shown.mean() < HIDDEN_SHARE:
            return None
        return top.is_vacant(spots := (rows[shown], columns[shown])) or self._ground.is_bare(spots)

    def stood_before(self, model: Model) -> bool:
        before = self.before
        if before is None or share(before.shows, base := before.base(model, -0.08)) < 1:
            return False
        return not (before.is_vacant(base) or self._ground_before.is_bare(base))

    def _shows_ground(self, model: Model) -> bool:
        """A figure's outline is only guessed, so the ground may show where one is thought to be in the way."""
        if self.top.is_behind_clutter(model):
            return False
        base = self.top.base(model, -0.08)
        if self.top.is_vacant(base):
            return True
        if not self.shows(model):
            return share(self._behind_terrain, base) < HIDDEN_SHARE and self._ground.is_bare(base)
        spots = outside(self._figures, base)
        return self._ground.is_bare(spots) or self._is_empty_slot(model, spots)

    def _is_empty_slot(self, model: Model, spots: Spots) -> bool:
        """A movement tray is not the mat's colour, but it has none of the detail of the figures on it."""
        if not isinstance(model.base, Rect) or self.top.is_occupied(spots, ("terrain", "hand")):
            return False
        around = self.top.base(model, CLOSE_BY_IN[1])
        ranks = around[0][self._bases[around]], around[1][self._bases[around]]
        if not len(ranks[0]) or not len(spots[0]):
            return False
        slot, comrades = (self.top.pixels[each].std(axis=0).sum() for each in (spots, ranks))
        return bool(slot < FLAT * comrades) or self.top.detail(spots) < SMOOTH * self.top.detail(ranks)

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self.top, self._figures)

    @cached_property
    def _ground_before(self) -> Ground:
        assert self.before
        return Ground(self.before, self.before.figures(self._known))

    @cached_property
    def _figures(self) -> Mask:
        return self.top.figures(self._found, -0.05)

    @cached_property
    def _vacated(self) -> Mask:
        """What models that have since left covered or shaded in the last photo."""
        apart = abs(places_of(self._known)[:, None] - places_of(self._found)).min(axis=1, initial=math.inf)
        gone = compress(self._known, apart > LEAST_MOVE_BY_HAND_IN)
        return (self.before or self.top).figures((each for each in gone if self.is_empty(each)), SHADOW_IN)

    @cached_property
    def _behind_terrain(self) -> Mask:
        return self.top.behind(p for p in self._terrain if "height" not in p.guessed or (p.height_in or 0) > HIDES_IN)

    @cached_property
    def _bases(self) -> Mask:
        mask = np.zeros_like(self.top.shows)
        for model in self._found:
            mask[self.top.base(model, -0.08)] = True
        return mask


class FixedEvidence(HandheldEvidence):
    """A frame from a camera that has not moved. Where no pixel has changed, nothing has."""

    is_fresh_view = False

    def __init__(self, shot: Shot, changes: Changes, known: Table, found: Sequence[Model], wait_for_arms: bool) -> None:
        super().__init__(shot, changes.before, known, found)
        self._changes = changes
        self.sees_all = not (wait_for_arms and changes.arms.any())

    def place_of(self, model: Model) -> Place:
        base = self.top.base(model)
        if share(self.top.shows, base) < 1 - HIDDEN_SHARE or share(self._changes.arms, base) > TOUCHED:
            return "unseen"
        return "untouched" if share(self._changes.mask, base) < TOUCHED else "open"

    def slack_in(self, model: Model, found: Model) -> float:
        if self._looks_the_same(model) or share(self._changes.mask, self.top.base(model)) < STIRRED:
            return super().slack_in(model, found)
        return max(LEAST_MOVE_IN, 1.3 * math.hypot(own_error_in(model), own_error_in(found)))

    def is_empty(self, model: Model) -> bool:
        is_taken = share(self._bases, self.top.base(model, -0.05)) > HIDDEN_SHARE / 2
        return self.place_of(model) == "open" and (is_taken or self.is_surely_empty(model))

    def is_surely_empty(self, model: Model) -> bool:
        base = self.top.base(model, -0.05)
        changed = share(self._changes.mask, base)
        if self.place_of(model) != "open":
            return False
        if changed < STIRRED or self._looks_the_same(model) or share(self.covers, base) > HIDDEN_SHARE:
            return False
        if share(self._newcomers, base) > HIDDEN_SHARE:
            return False
        old, new = (top.pixels[base].mean(axis=0) for top in (self._changes.before, self.top))
        is_other = changed > REPLACED and math.dist(old, new) > ANOTHER_COLOUR
        return is_other or _is_bare(self.top, model, base, self._figures) or self._is_empty_slot(model, base)

    def is_new(self, found: Model) -> bool:
        base = self.top.base(found)
        is_changed = share(self._changes.mask, base) > STIRRED / 2 and not self._looks_the_same(found)
        return is_changed and share(self._changes.arms, base) < TOUCHED

    def may_hide(self, model: Model) -> bool:
        base = self.top.base(model, -0.05)
        if self._is_empty_slot(model, base) and self.is_new(model):
            return False
        return share(self._unexplained, base) > STIRRED / 2 or not _is_bare(self.top, model, base, self._figures)

    def whereabouts(self, models: Sequence[Model]) -> Motion | None:
        return find_again(self._changes, models, self._unexplained)

    def has_stepped(self, model: Model, found: Model) -> bool | None:
        return True

    def came_from_the_mat(self, found: Sequence[Model]) -> bool:
        backwards = Changes(self._changes.after, self._changes.before, self._changes.mask)
        return find_again(backwards, found, self._unexplained) is not None

    @cached_property
    def _unexplained(self) -> Mask:
        changes = self._changes
        return changes.solid & ~changes.arms & ~self._figures & ~self.top.figures(self._known)

    @cached_property
    def covers(self) -> Mask:
        """Arms, and whatever else has changed over far more of the table than the models there account for."""
        top, covers = self.top, self._changes.arms.copy()
        accounted = top.figures((*self._known, *self._found), 0.4)
        unexplained = (self._changes.patches & ~accounted).view(np.uint8)
        rest = cv2.morphologyEx(unexplained, cv2.MORPH_OPEN, top.square(COVER_THICK_IN / 2))
        for patch in patches_of(self._changes.patches):
            if rest[patch].sum() > max(COVER_SQ_IN * top.px_per_in**2, COVER_SHARE * len(patch[0])):
                covers[patch] = True
        return covers

    @cached_property
    def _newcomers(self) -> Mask:
        return self.top.figures((model for model in self._found if self.is_new(model)), -0.1)

    def _looks_the_same(self, model: Model) -> bool:
        spots = self.top.base(model, 0.15)
        if not len(spots[0]):
            return False
        old, new = (top.pixels[spots].astype(np.float32) for top in (self._changes.before, self.top))
        old, new = old - old.mean(axis=0), new - new.mean(axis=0)
        return bool((old * new).sum() > ALIKE * math.sqrt((old**2).sum() * (new**2).sum()))


def _is_bare(top: TopView, model: Model, spots: Spots, figures: Mask) -> bool:
    """Whether the spots have the texture of the ground round the model, and only its colours, or those in shadow."""
    around = top.base(model, CLOSE_BY_IN[1])
    taken = figures.copy()
    taken[top.figure(model, CLOSE_BY_IN[0])] = True
    around = outside(taken | ~top.shows, around)
    if not len(around[0]) or not len(spots[0]) or top.detail(spots) > BUSIER * (top.detail(around) + 0.5):
        return False
    ground = top.pixels[around]
    steps = -(-256 // COLOUR_STEP)
    shaded = np.vstack([ground, ground * 0.8]).astype(int) // COLOUR_STEP
    counts = np.bincount(np.ravel_multi_index(shaded.T, (steps,) * 3), minlength=steps**3).reshape((steps,) * 3)
    return bool((counts[*(top.pixels[spots] // COLOUR_STEP).T] < RARE_COLOUR * len(shaded)).mean() < BARE)
