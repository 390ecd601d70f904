"""Models joined by links."""

from collections.abc import Sequence

from .gaps import Gap, gap, least_gap_in
from .regions import AnyRegion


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
