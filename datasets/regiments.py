"""Small photos of one ranked block each, or of what may pass for one: what the block reader learns from."""

from dataclasses import replace

from ..core.arrays import Floats
from .armies import close_order_troops, in_dark_paint, random_troops
from .club import place_belonging, place_kit, print_ground
from .clutter import place_beside, place_clutter
from .crops import MIDDLE
from .crowds import open_ground, quick_shot, view_of_middle
from .games import remove_models
from .melees import landscaped, stand_brigade, stand_melee
from .photography import Shot
from .scene import SIDES, Scene
from .solids import polar
from .tables import new_army
from .terrain import place_scenery, print_wreckage
from .units import stand_block, stand_loose, stand_random_unit
from .vehicles import stand_column

SIDE_IN, PX_PER_IN = 6.0, (20, 48)
REALISTIC_ODDS, BRIGADE_ODDS, DECOY_ODDS = 0.6, 0.14, 0.14


def regiment_shot(seed: int | str) -> Shot:
    scene = open_ground(seed, REALISTIC_ODDS)
    chance, px_per_in = scene.chance, scene.chance.log_uniform(*PX_PER_IN)
    camera = view_of_middle(chance, px_per_in, round(SIDE_IN * px_per_in))

    def spot(nearest_mm: float, furthest_mm: float) -> Floats:
        return MIDDLE + polar(chance.angle(), chance.uniform(nearest_mm, furthest_mm))

    if chance.odds(DECOY_ODDS):
        _place_decoy(scene, spot(0, 30))
    elif chance.odds(BRIGADE_ODDS):
        stand_brigade(scene, spot(0, 20))
    else:
        _stand_regiment(scene, spot(0, 20))
    for _ in range(chance.pick(0, 0, 1, 2, 4)):
        stand_random_unit(scene, new_army(scene, SIDES[0]), spot(60, 150), ranked=chance.odds(0.8))
    for _ in range(chance.pick(0, 0, 1, 2)):
        chance.pick(place_clutter, place_clutter, place_scenery, print_wreckage)(scene, spot(40, 140))
    if scene.models and scene.realistic and chance.odds(0.25):
        place_beside(scene, chance.choice(scene.models))
    return quick_shot(scene, camera)


def _stand_regiment(scene: Scene, at: Floats) -> None:
    """Some have lost models from the rear."""
    chance, army = scene.chance, new_army(scene, SIDES[0])
    army = in_dark_paint(chance, army) if chance.odds(0.04) else army
    troops = random_troops(chance, army, square=True, realistic=scene.realistic, stands=scene.realistic)
    if scene.realistic and chance.odds(0.15):
        troops = landscaped(chance, chance.pick(troops, close_order_troops(chance, army)))
    if troops.count == 1 and troops.base.depth_mm <= 30:
        troops = replace(troops, count=chance.randint(1, 12))
    models = stand_block(scene, troops, at, chance.angle())
    if models and chance.odds(0.25):
        remove_models(scene, [model.id for model in models[chance.randint(len(models) // 2 + 1, len(models)) :]])


def _place_decoy(scene: Scene, at: Floats) -> None:
    chance, army = scene.chance, new_army(scene, SIDES[0])
    if chance.odds(0.3):
        stand = chance.pick(stand_loose, stand_block)
        stand(scene, random_troops(chance, army, False, scene.realistic, stands=True), at, chance.angle())
    elif chance.odds(0.2):
        stand_column(scene, army, at)
    else:
        chance.pick(place_kit, place_kit, place_scenery, place_belonging, print_ground, stand_melee)(scene, at)
