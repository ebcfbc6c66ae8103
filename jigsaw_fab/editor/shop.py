"""The maker's shop, which is kept beside their machines."""

import io
from contextlib import suppress
from pathlib import Path

import tomlkit

from jigsaw_fab.artwork.compose.pages import decode_picture
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import home_folder
from jigsaw_fab.machines.shop import KEYS, build_shop
from jigsaw_fab.machines.toml_files import read_toml
from jigsaw_fab.storage.commit import write_whole

_LOGO, _LOGO_PX = "shop-logo.png", 1200
_SHARES = ("waste", "markup")  # which the page has as percentages


def shop_path() -> Path | None:
    return path if (path := _path()).is_file() else None


def typed_shop() -> dict[str, str]:
    """One that has been spoilt by hand is shown as far as it can be, to be mended."""
    values = {}
    with suppress(InputError):
        values = read_toml(_path(), "shop file", KEYS)
        values |= {key: 100 * getattr(build_shop(values), key) for key in _SHARES if key in values}
    return {key: f"{value:.10g}" if isinstance(value, float) else str(value) for key, value in values.items()}


def save_shop(typed: dict[str, str]) -> None:
    """With nothing in it, there is no shop and no price."""
    given = {key: value.strip() for key, value in typed.items() if key in KEYS and value.strip()}
    given |= {key: given[key].rstrip("% ") + "%" for key in _SHARES if key in given}
    given |= {"logo": _LOGO} if "logo" in given else {}
    values = build_shop(given).model_dump(include=set(given))
    if values:
        write_whole(_path(), tomlkit.dumps(values).encode())
    else:
        _path().unlink(missing_ok=True)


def save_logo(data: bytes, name: str) -> str:
    logo = decode_picture(data, name, _LOGO_PX).image
    logo.thumbnail((_LOGO_PX, _LOGO_PX))
    logo.save(png := io.BytesIO(), "PNG")
    write_whole(home_folder() / _LOGO, png.getvalue())
    return _LOGO


def _path() -> Path:
    return home_folder() / "shop.toml"
