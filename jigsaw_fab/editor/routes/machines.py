"""Routes for the maker's own machines and shop."""

from contextlib import suppress

from flask import Blueprint, Response

from jigsaw_fab.editor import kerf_records, shop, user_profiles
from jigsaw_fab.editor.messages import FormMessage, ProfileMessage
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import as_file, sent, uploads, zipped
from jigsaw_fab.editor.views import Json
from jigsaw_fab.editor.wording import in_page_words
from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.calibration import instructions_for, write_test_pieces
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import builtin_profiles, load_profile, own_profiles
from jigsaw_fab.machines.toml_files import toml_text

routes = Blueprint("machines", __name__)


@routes.get("/machines")
def listing() -> Json:
    usable, builtin = user_profiles.usable_profiles(), builtin_profiles()
    machines = [
        {"name": name, "label": each.description if name in builtin else name, "cuts": each.cuts}
        for name, each in usable.items()
    ]
    return {"machines": machines, "own": list(own_profiles()), "presses": list(user_profiles.press_paths())}


@routes.get("/machines/<name>")
def opened(name: str) -> Json:
    path, facts = user_profiles.profile_path(name), Json(values={})
    with suppress(InputError):  # its text is shown all the same, to be mended
        facts = _facts(load_profile(path))
    return {"text": toml_text(path), "drawnFor": kerf_records.drawn_for(name), **facts}


@routes.post("/machines")
def save() -> Json:
    name, changed = user_profiles.save_profile(sent(ProfileMessage))
    return {"name": name, "changed": changed}


@routes.post("/machines/<name>/remove")
def remove(name: str) -> Json:
    user_profiles.remove_profile(name)
    return {}


@routes.post("/machines/<name>/restore")
def restore(name: str) -> Json:
    user_profiles.restore_profile(name)
    return {}


@routes.get("/machines/<name>/test-pieces.zip")
def give_test_pieces(name: str) -> Response:
    profile = load_profile(user_profiles.profile_path(name))
    with editor_state().folder() as folder:
        write_test_pieces(profile, in_page_words(instructions_for(profile, name)), folder, force=False)
        kerf_records.remember(name, profile.kerf)
        return as_file(zipped(folder), f"{name}-test-pieces.zip")


@routes.post("/profile-file")
def load() -> Json:
    return {"name": user_profiles.import_profile(*uploads()[0])}


@routes.post("/press-file")
def load_press() -> Json:
    return {"name": user_profiles.import_press(*uploads()[0])}


@routes.get("/shop")
def shop_details() -> Json:
    return {"values": shop.typed_shop()}


@routes.post("/shop")
def save_shop() -> Json:
    shop.save_shop({key: str(value or "") for key, value in sent(FormMessage).values.items()})
    return {}


@routes.post("/shop-logo")
def load_logo() -> Json:
    return {"name": shop.save_logo(*uploads()[0])}


def _facts(profile: Profile) -> Json:
    """The few keys that most makers change, where they apply."""
    values = {"bed": "{:g} x {:g}".format(*profile.bed) if profile.bed else "", "thickness": f"{profile.thickness:g}"}
    if not profile.can.stamps:
        values["gap"] = f"{profile.gap:g}"
    if profile.can.steers:
        values |= {"kerf": f"{profile.kerf:g}", "speed": f"{profile.speed:g}" if profile.speed else ""}
    return {"values": values, "cuts": profile.cuts, "calibrates": not (profile.can.stamps or profile.print_cuts)}
