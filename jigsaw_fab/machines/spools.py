"""Filaments that can be bought, and those that an option or a profile names."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import ImageColor


class Spool(NamedTuple):
    color: str
    td: float  # mm of it that a bright light just fails to pass: its transmission distance

    @property
    def name(self) -> str:
        """For a person who has to find it on the shelf."""
        return next((f"{name} ({self.color})" for name, each in COMMON.items() if each.color == self.color), self.color)


# Bambu Lab's PLA Basic as its users have measured it, but for the purple, which is Geeetech's.
COMMON = {
    "black": Spool("#000000", 0.6),
    "white": Spool("#FFFFFF", 5),
    "grey": Spool("#8E9089", 2),
    "slategrey": Spool("#4C5F71", 3),
    "silver": Spool("#A6A9AA", 0.5),
    "red": Spool("#C00D1E", 4),
    "orange": Spool("#FF6A13", 7),
    "yellow": Spool("#FCE300", 6),
    "green": Spool("#00AE42", 2),
    "cyan": Spool("#0086D6", 3.5),
    "blue": Spool("#00358E", 4),
    "purple": Spool("#813F92", 2.2),
    "magenta": Spool("#EC008C", 3),
    "pink": Spool("#FF5869", 8),
    "brown": Spool("#9D432C", 2),
    "beige": Spool("#E7CEB5", 8),
}


def spools_named(entries: Sequence[str], own: Sequence[str] = ()) -> tuple[Spool, ...]:
    """A colour with no distance has that of the same one among the maker's own, or of the nearest common one."""
    measured = {each.color: each.td for each in spools_named(own)} if own else {}
    spools = []
    for name, _, td in (entry.partition(":") for entry in entries):
        common = COMMON.get(name.replace("gray", "grey"))
        color = common.color if common else "#{:02X}{:02X}{:02X}".format(*ImageColor.getrgb(name))
        spools.append(Spool(color, float(td or measured.get(color) or _nearest_common(color).td)))
    return tuple(dict.fromkeys(spools))


def _nearest_common(color: str) -> Spool:
    dyed = (each for name, each in COMMON.items() if name != "silver")  # its flakes hide as no dye does
    return min(dyed, key=lambda each: math.dist(ImageColor.getrgb(each.color), ImageColor.getrgb(color)))
