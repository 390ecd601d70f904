"""«G: Ligne de vue (deux dimensions)», «Tirer en hauteur»: Sizes, and what blocks a line."""

from collections.abc import Sequence
from itertools import product

from ...geometry import Region, Sight, sight, sightings
from ...view import Outlook, View
from . import readings
from .traits import INFANTRY_SIZE, Battle, Model, Piece, is_solid


class Scenery:
    """The solid pieces on and between some regions."""

    def __init__(self, scene: Battle, regions: Sequence[Region]) -> None:
        self.pieces = list(filter(is_solid, scene.features_near(regions)))
        self._under: dict[Model, tuple[Piece, ...]] = {}

    def under(self, model: Model) -> tuple[Piece, ...]:
        """The pieces that it stands on."""
        if model not in self._under:
            self._under[model] = tuple(piece for piece in self.pieces if piece.holds(model.centre))
        return self._under[model]

    def size_of(self, model: Model) -> int:
        """Its own Size, plus that of the tallest piece that it stands on."""
        return model.traits.own_size + max((piece.traits.size for piece in self.under(model)), default=0)

    def blocking(self, *models: Model) -> list[Piece]:
        size = max(map(self.size_of, models))
        stood_on = [piece for model in models for piece in self.under(model)]
        return [piece for piece in self.pieces if piece.traits.size >= size and piece not in stood_on]

    def line(self, viewer: Model, target: Model) -> Sight[Piece]:
        return sight(viewer, target, self.blocking(viewer, target))

    def seen(self, viewers: Sequence[Model], targets: Sequence[Model]) -> dict[Model, Model]:
        """Each target that is seen, with one viewer that sees it."""
        found: dict[Model, Model] = {}
        for lookers, group in product(self._alike(viewers), self._alike(targets)):
            unseen = [target for target in group if target not in found]
            found |= sightings(lookers, unseen, self.line, self.blocking(lookers[0], group[0]))
        return found

    def readings(self, models: Sequence[Model]) -> tuple[str, ...]:
        return (
            *([readings.STANDING] if any(map(self.under, models)) else []),
            *([readings.DEFAULT_SIZE] if any(model.traits.size is None for model in models) else []),
        )

    def _alike(self, models: Sequence[Model]) -> list[list[Model]]:
        """In groups that the same pieces block."""
        groups: dict[object, list[Model]] = {}
        for model in models:
            groups.setdefault((self.size_of(model), self.under(model)), []).append(model)
        return list(groups.values())


class At43View(View):
    """The whole area in which a model would see a target of Size 2. It is a guide: `sight` rules on a given target."""

    def outlook(self, scene: Battle, viewer: Model) -> Outlook:
        scenery = Scenery(scene, [viewer, scene.mat])
        size = max(scenery.size_of(viewer), INFANTRY_SIZE)
        return Outlook(
            f"past the scenery of Size {size} or more, for a target of Size 2 on the ground "
            "[G: Ligne de vue (deux dimensions)]",
            [piece for piece in scenery.blocking(viewer) if piece.traits.size >= size],
            readings=(readings.BLOCKING, *scenery.readings([viewer])),
        )
