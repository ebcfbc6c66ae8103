"""A design made definite. With the files that it names, it decides a puzzle."""

from dataclasses import dataclass, field

from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.options.design import Design


@dataclass(frozen=True, kw_only=True)
class Plan(Design):
    """It has every option of a `Design`, checked, and with lengths in millimetres."""

    # The options that can be left out, or given in several forms
    layout: str = field()
    lock: str = field()
    size: tuple[float, float] = field()
    pieces: int = field()
    grid: tuple[int, int] | None = None
    outline: str = field()  # a built-in one, or a file's name
    corner_radius: float = 0.0
    whimsies: tuple[str, ...] = ()  # their names
    cuts: str | None = None  # a file's name
    pegs: float | None = None
    engrave: tuple[str, ...] = ()
    engrave_back: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    focus: tuple[float, float] = field()
    knob_size: float = field()
    seed: int = field()
    min_wall: float | None = None  # None: a share of the pitch
    distinct: float | None = None  # None: as distinct as it can be made

    boxed: bool = False  # both sides were given, so an outline fits within them; otherwise the longer one counts
    keeps_cuts: bool = False  # no lock was asked for, so the maker's own cuts get none
    window: tuple[float, float, float, float] | None = None  # of a cut-out photo, in fractions from its top left
    machine_wall: float  # the most that any of the machines named at the time needs
    machine_gap: float
    machine_radius: float

    @property
    def sides_to_fit(self) -> tuple[float, ...]:
        """What a drawing is scaled to: both sides if both were given, or else the longer one."""
        return self.size if self.boxed else (max(self.size),)

    def picture(self, photo: Photo) -> Picture:
        return Picture(photo.image, self.size, self.focus, self.window, photo.alpha)
