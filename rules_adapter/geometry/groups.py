"""Models joined by links."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from .gaps import Gap, gap, least_gap_in
from .regions import AnyRegion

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


def spanning_links(regions: Sequence[AnyRegion]) -> list[Gap[AnyRegion, AnyRegion]]:
    """The shortest gaps that join them all. The longest of these is the one that makes or breaks a chain."""
    links = []
    waiting = {region: gap(regions[0], region) for region in regions[1:]}
    while waiting:
        reached = min(waiting, key=lambda region: waiting[region].length_in)
        links.append(waiting.pop(reached))
        for region, best in waiting.items():
            if least_gap_in(reached, region) < best.length_in:
                waiting[region] = min(best, gap(reached, region), key=lambda link: link.length_in)
    return links
