"""How near the enemy is to a formation that rallies or withdraws."""

from typing import Literal

from pydantic import Field

from ....core.lengths import CM_PER_IN
from ... import drawing
from ...answers import Ruling, yes_if
from ...geometry import nearest, within
from ...pieces import ids, named
from ...questions import AboutUnit
from . import readings
from .measuring import SHOWN_BEYOND_IN, gap_words, on_the_ground
from .traits import Battle, Model

RALLY_IN = 30 / CM_PER_IN
NEAR_ENEMY_MODIFIER, BROKEN_MODIFIER = -1, -2
WITHDRAWAL_IN = 15 / CM_PER_IN
FEARLESS_WITHDRAWAL_IN = 5 / CM_PER_IN


def _enemies(scene: Battle, models: list[Model], limit_in: float) -> list[Model]:
    """A sieve, which looks a little further when the nearest is to be named."""
    within_in = limit_in + SHOWN_BEYOND_IN * scene.is_measured
    return on_the_ground(scene.enemies_near(models[0], models, within_in)) if models else []


class RallyAnswer(Ruling):
    modifier: int = Field(description="To the rally roll: -1 for an enemy within 30 cm, and -2 if broken.")


class Rally(AboutUnit):
    """Whether an enemy is within 30 cm, which hinders a rally."""

    ask: Literal["rally"] = "rally"

    def answer(self, scene: Battle) -> RallyAnswer:
        unit = scene.squad(self.unit)
        models = on_the_ground(unit.figures)
        enemies = _enemies(scene, models, RALLY_IN)
        closest = nearest(enemies, models) if enemies else None
        verdict = yes_if(closest and within(closest.length_in, RALLY_IN))
        modifier = NEAR_ENEMY_MODIFIER * (verdict == "yes") + BROKEN_MODIFIER * unit.traits.broken
        finding = f"No enemy is within 30 cm of {unit.id} on the ground"
        if closest:
            finding = f"The enemy {gap_words(scene, closest)}, {'within' if verdict == 'yes' else 'beyond'} 30 cm"
        return RallyAnswer(
            verdict=verdict,
            modifier=modifier,
            margin_in=abs(closest.length_in - RALLY_IN) if closest else None,
            why=f"{finding}, so {'being broken, ' if unit.traits.broken else ''}{unit.id} rallies "
            f"{f'at {modifier}' if modifier else 'with no modifier'} [Fin du tour].",
            readings=(readings.GAPS,),
            overlay=scene.draw(
                lambda: [
                    *drawing.ring(unit.figures, RALLY_IN, "from"),
                    *drawing.parties(unit.figures, [closest.first] if closest else []),
                    *(scene.tape(closest, verdict) if closest else ()),
                ]
            ),
        )


def _fatal_in(model: Model) -> float:
    return FEARLESS_WITHDRAWAL_IN if model.traits.fearless else WITHDRAWAL_IN


class WithdrawalAnswer(Ruling):
    destroyed: list[str] = Field(description="The models within 15 cm of an enemy, or 5 cm if fearless.")


class Withdrawal(AboutUnit):
    """Whether a formation, as it stands after both moves of a withdrawal, has got clear of the enemy."""

    ask: Literal["withdrawal"] = "withdrawal"

    def answer(self, scene: Battle) -> WithdrawalAnswer:
        unit = scene.squad(self.unit)
        models = on_the_ground(unit.figures)
        enemies = _enemies(scene, models, WITHDRAWAL_IN)
        gaps = [nearest([model], enemies) for model in models if enemies]
        destroyed = [found.first for found in gaps if within(found.length_in, _fatal_in(found.first))]
        worst = min(gaps, key=lambda found: found.length_in - _fatal_in(found.first), default=None)
        figure = "no enemy is within 15 cm of it on the ground"
        if worst:
            figure = f"{gap_words(scene, worst)}, and must be over {scene.length(_fatal_in(worst.first))} away"
        is_fearless = any(model.traits.fearless for model in models)
        return WithdrawalAnswer(
            verdict=yes_if(not destroyed),
            destroyed=ids(destroyed),
            margin_in=min((abs(found.length_in - _fatal_in(found.first)) for found in gaps), default=None),
            why=f"{unit.id} {f'loses {named(destroyed)}' if destroyed else 'gets clear'}: {figure} "
            f"[Mouvements de Retraite{', Sans Peur' if is_fearless else ''}].",
            readings=(readings.GAPS,),
            overlay=scene.draw(
                lambda: [
                    *drawing.ring(
                        list(dict.fromkeys(found.second for found in gaps)) or unit.figures,
                        _fatal_in(worst.first) if worst else WITHDRAWAL_IN,
                        "to",
                    ),
                    *drawing.outlines(dict.fromkeys(found.second for found in gaps), "to"),
                    *drawing.verdicts(unit.figures, destroyed),
                    *(scene.tape(worst, yes_if(not destroyed)) if worst else ()),
                ]
            ),
        )
