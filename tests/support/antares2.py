"""Antares 2 positions in a line or two. Bases are one inch across unless another is given."""

from support import tables
from tapeless.rules_adapter import ask

HAIR = 0.001
TANK = (76.2, 127)  # 3 in wide and 5 in long


def model(name, x_in, y_in, base=25.4, facing_deg=None, **traits):
    return tables.model(name, x_in, y_in, base, facing_deg=facing_deg, traits=traits)


def piece(kind, left, near, right, far, name=None, **traits):
    """Its id is its kind, unless it is named."""
    return tables.box(name or kind, left, near, right, far, kind, traits=traits)


def table(*pieces, **units):
    """Units `A` and `F` are red and the rest blue. A keyword gives a unit's traits."""
    fields = {name: {"traits": traits} for name, traits in units.items()}
    return tables.table(*pieces, game="antares2", units=fields | {"F": {"side": "red", **fields.get("F", {})}})


def asked(on, question, *parties, **arguments):
    """One party is `unit`, or `from` for a move; two are `from` and `to`."""
    names = ("from", "to") if len(parties) == 2 or question in ("move", "view") else ("unit",)
    answer = ask(on, {"ask": question, **dict(zip(names, parties, strict=False)), **arguments})
    assert answer.overlay
    assert answer.why.endswith(".")
    assert "[" in answer.why
    assert not answer.warnings
    return answer
