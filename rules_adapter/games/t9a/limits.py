"""How the book's "within", "beyond" and "most" are read, and the tolerances that it leaves to us."""

from ...geometry import Region, overlaps

EQUAL_IN = 0.001
SLACK_IN = 0.2
"""How far a model may stand from its place in the ranks, and the widest crack between bases that is sealed."""
SLACK_DEG = 10.0
TOUCH_IN = 0.1
SPACING_IN = 1.0

SLACK_READING = "The book gives no tolerance: we allow a model 0.2 in from its place and 10 degrees off the facing."
TOUCH_READING = "The book gives no tolerance: we take a gap of 0.1 in or less as touching."


def within(length_in: float, limit_in: float) -> bool:
    return length_in <= limit_in + EQUAL_IN


def beyond(length_in: float, limit_in: float) -> bool:
    return not within(length_in, limit_in)


def at_least(length_in: float, limit_in: float) -> bool:
    return within(limit_in, length_in)


def most(count: int, out_of: int) -> bool:
    return 2 * count > out_of


def inside(thing: Region, ground: Region) -> bool:
    """Partly or wholly: they share some area [3.C.b]."""
    return overlaps(thing, ground, EQUAL_IN)
