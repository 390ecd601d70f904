"""Ranked units for The 9th Age, typed in a line."""

import math

from tapeless.rules_adapter import ask

from .tables import model, table

INCH = (25.4, 25.4)


def ranked(unit, x_in, y_in, files=1, count=None, facing_deg=90, size=INCH, gap_in=0, **fields):
    """Models `a01`, `a02`... in ranks from the left, with the middle of the front edge at the point."""
    width_in, depth_in = size[0] / 25.4, size[1] / 25.4
    cos, sin = math.cos(math.radians(facing_deg)), math.sin(math.radians(facing_deg))
    models = []
    for number in range(count or files):
        back = depth_in / 2 + number // files * (depth_in + gap_in)
        right = (number % files - (files - 1) / 2) * (width_in + gap_in)
        at = x_in - back * cos + right * sin, y_in - back * sin - right * cos
        models.append(model(f"{unit.lower()}{number + 1:02}", *at, size, facing_deg=facing_deg, **fields))
    return models


def changed(models, **changes):
    """The same models, with fields replaced in some of them, or None to take one away."""
    return [each | changes.get(each["id"], {}) for each in models if changes.get(each["id"], {}) is not None]


def battle(*pieces, red="A", **traits):
    """Lists of models, models and terrain. `A={...}` gives a unit's traits, and units not named in `red` are blue."""
    flat = [each for piece in pieces for each in (piece if isinstance(piece, list) else [piece])]
    names = {each["unit"] for each in flat if "unit" in each}
    units = {name: {"side": "red" if name in red else "blue", "traits": traits.get(name, {})} for name in names}
    return table(*flat, game="t9a", units=units)


def asked(field, name, from_=None, to=None, **arguments):
    """With `to`, the first id is `from`; without, it is `unit`."""
    parties = {"from": from_, "to": to} if to else {"unit": from_} if from_ else {}
    answer = ask(field, {"ask": name, **parties, **arguments})
    assert answer.why.endswith(".")
    assert "[" in answer.why
    assert answer.overlay
    return answer
