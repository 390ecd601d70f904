"""Things joined by links."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Member = TypeVar("Member", bound=Hashable)


def linked_groups(members: Sequence[Member], links: Iterable[tuple[Member, Member]]) -> list[list[Member]]:
    """The groups that the links join, largest first. Ties, and each group, keep the order of `members`."""
    group_of = {member: [member] for member in members}
    for a, b in links:
        if group_of[a] is not group_of[b]:
            smaller, larger = sorted((group_of[a], group_of[b]), key=len)
            larger += smaller
            group_of.update(dict.fromkeys(smaller, larger))
    groups: dict[int, list[Member]] = {}
    for member in members:
        groups.setdefault(id(group_of[member]), []).append(member)
    return sorted(groups.values(), key=len, reverse=True)
