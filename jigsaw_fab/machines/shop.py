"""A shop: who it is, and its rates."""

import os
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from jigsaw_fab.errors import InputError
from jigsaw_fab.files import read_file
from jigsaw_fab.machines.toml_files import read_toml
from jigsaw_fab.options.values import Choice, Line, Number

MARKETS = ("eu", "us")
_MOST_RATE = 1e9
_LARGEST_LOGO = 50_000_000  # bytes


def _share(most: float) -> BeforeValidator:
    def read(value: Any, info: Any) -> float:
        text = str(value).strip()
        share = Number(0, _MOST_RATE).read(text.removesuffix("%"), info.field_name) / (100 if text.endswith("%") else 1)
        if share > most:
            raise InputError(f'{info.field_name} = {value} would add {share:.0%}. For a tenth, write 0.1 or "10%".')
        return share

    return BeforeValidator(read)


def _text(longest: int) -> BeforeValidator:
    def read(value: Any, info: Any) -> str:
        text = "\n".join(map(str, value)) if isinstance(value, list) else value
        return Line(longest).read(text, info.field_name) or ""

    return BeforeValidator(read)


_Rate = Annotated[float, BeforeValidator(lambda value, info: Number(0, _MOST_RATE).read(value, info.field_name))]


class Use(NamedTuple):
    """What a job takes."""

    minutes: float
    sheet_m2: float
    filament_kg: float
    print_m2: float


class Costs(NamedTuple):
    setup: float
    time: float
    material: float  # with its waste
    markup: float

    @property
    def price(self) -> float:
        return round(sum(self), 2)


class Shop(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, _text(80)] = ""
    contact: Annotated[str, _text(300)] = ""
    logo: str = ""  # its path
    currency: Annotated[str, _text(8)] = ""
    market: Annotated[str, BeforeValidator(lambda value: value and Choice(MARKETS).read(value, "market"))] = ""
    setup: _Rate = 0
    per_minute: _Rate | None = None
    per_m2: _Rate | None = None
    per_kg: _Rate | None = None
    print_per_m2: _Rate | None = None
    waste: Annotated[float, _share(1)] = 0
    markup: Annotated[float, _share(9)] = 0
    logo_data: bytes = Field(default=b"", repr=False)

    def costs(self, use: Use) -> Costs:
        time, *materials = (amount * (getattr(self, rate) or 0) for amount, rate in zip(use, _RATES, strict=True))
        material = sum(materials) * (1 + self.waste)
        return Costs(self.setup, time, material, (self.setup + time + material) * self.markup)

    def unpriced(self, use: Use) -> list[str]:
        """What the job takes that the shop has no rate for."""
        return [
            what
            for amount, (rate, what) in zip(use, _RATES.items(), strict=True)
            if amount and getattr(self, rate) is None
        ]

    def money(self, amount: float) -> str:
        return f"{amount:,.2f} {self.currency}".strip()


_RATES = {"per_minute": "machine time", "per_m2": "sheets", "per_kg": "filament", "print_per_m2": "printed pictures"}
KEYS = [key for key in Shop.model_fields if key != "logo_data"]


def load_shop(path: Path) -> Shop:
    """Its logo's path is from its own folder."""
    values = read_toml(path, "shop file", KEYS)
    named = str(values.get("logo") or "")
    try:
        logo = path.parent / os.path.expanduser(named) if named else None  # noqa: PTH111 (Path's own raises for ~old.png)
        return build_shop(values | ({"logo_data": read_file(logo, "logo", _LARGEST_LOGO)} if logo else {}))
    except InputError as error:
        raise InputError(f"In the shop file {path}: {error.template}") from error


def build_shop(values: dict[str, Any]) -> Shop:
    try:
        return Shop(**values)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise InputError(f"{key} = {values.get(key)} is not usable. Put a text in quotes.", field=key) from error
