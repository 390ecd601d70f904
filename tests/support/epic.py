"""Epic Armageddon positions. Lengths are centimetres, and a base is 2 cm across unless stated."""

from support import tables
from tapeless.rules_adapter import ask

CM = 1 / 2.54
HAIR = 0.01
TANK, TITAN = {"type": "armoured_vehicle"}, {"type": "war_engine", "dc": 3}


def stand(name, x, y, size=20, facing_deg=90, **traits):
    return tables.model(name, x * CM, y * CM, size, facing_deg=facing_deg, traits=traits)


def piece(kind, left, near, right, far, name=None, **traits):
    return tables.box(name or kind, left * CM, near * CM, right * CM, far * CM, kind, traits=traits)


def marker(name, x, y, **traits):
    return piece("objective", x - 1, y - 1, x + 1, y + 1, name, **traits)


def battle(*pieces, **unit_traits):
    """Units A to D are red, and the rest blue."""
    units = {name: {"side": "red" if name in "ABCD" else "blue"} for name in "ABCDXYZ"}
    for name, traits in unit_traits.items():
        units[name]["traits"] = traits
    return tables.table(*pieces, game="epic", units=units, mat=(180 * CM, 120 * CM))


def rule(table, name, first=None, second=None, **arguments):
    parties = {key: party for key, party in (("from", first), ("to", second)) if party}
    answer = ask(table, {"ask": name, **parties, **arguments})
    assert answer.why.endswith("].")
    assert answer.overlay
    return answer


def is_yes(answer):
    return {"yes": True, "no": False}[answer.verdict]


def move(*pieces, to=(50, 60), via=(), mover=(), **arguments):
    table = battle(stand("a1", 50, 50, **dict(mover)), *pieces)
    return rule(table, "move", "a1", path_in=[[x * CM, y * CM] for x, y in (*via, to)], **arguments)
