"""Which machines take the way in which the photo is to get onto the pieces."""

from typing import Any

from jigsaw_fab.errors import InputError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.fabrication import ENGRAVE, LITHOPHANE, PRINT, PRINT_FORMATS, UV
from jigsaw_fab.wording import listed, mention

_ABLE = {ENGRAVE: "laser", LITHOPHANE: "fdm", UV: "laser"}  # a profile that can
_PLAIN_SOLIDS = "step"  # it cannot hold a lithophane
_THINNEST_LITHOPHANE = 2.0  # mm: a thinner one has no shadows


def able_machines(profiles: list[Profile], *, are_named: bool) -> tuple[list[Profile], list[str]]:
    """With notices. Of the usual machines, one that cannot is left out; one that was asked for is refused."""
    unable = [profile for profile in profiles if profile.picture not in profile.ways]
    for profile in unable if are_named or unable == profiles else ():
        ways = listed(mention("picture", way) for way in profile.ways)
        able = [each.name for each in profiles if each not in unable]
        other = mention("profiles", _ABLE[profile.picture])
        remedy = f"Leave {profile.name} out, since {able[0]} can" if able else f"Use another machine, such as {other}"
        raise InputError(f"{profile.name} cannot make {mention('picture', profile.picture)}.\n{remedy}. Or use {ways}.")
    notices = [f"No files for {each.name}, which cannot make {mention('picture', each.picture)}." for each in unable]
    return [profile for profile in profiles if profile not in unable], notices


def for_its_way(profile: Profile, values: dict[str, Any]) -> Profile:
    """Without the formats and the slopes that the way has no use for."""
    if profile.picture == PRINT or profile.picture not in profile.ways:
        return profile
    way = mention("picture", profile.picture)
    if profile.picture == ENGRAVE and profile.mirror_cut:
        raise InputError(f"{way} burns the side that faces up, so leave out {mention('mirror_cut')}.")
    idle = {*PRINT_FORMATS, *[_PLAIN_SOLIDS] * (profile.picture == LITHOPHANE)}.difference(values["formats"] or ())
    changes: dict[str, Any] = {"formats": tuple(name for name in profile.formats if name not in idle)}
    if profile.picture == LITHOPHANE:
        if values["colors"] is not None:
            raise InputError(f"{way} is all of one pale filament, so leave out {mention('colors')}.")
        if profile.thickness < _THINNEST_LITHOPHANE:
            raise InputError(f"{way} needs {mention('thickness', _THINNEST_LITHOPHANE)} or more, for its shadows.")
        changes["bevel"] = 0
    return profile.model_copy(update=changes)
