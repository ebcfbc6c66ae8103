"""A request made definite. With the files that it names, it decides a puzzle."""

from dataclasses import dataclass, field

from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.options.design import Request


@dataclass(frozen=True, kw_only=True)
class Plan(Request):
    """What a request may leave out is filled in, and the whimsies go by their names."""

    layout: str = field()
    lock: str = field()
    size: tuple[float, float] = field()
    pieces: int = field()  # 0 for as many as come out, until they have
    outline: str = field()  # a built-in one, or a file's name
    focus: tuple[float, float] = field()
    knob_size: float = field()
    seed: int = field()

    kind: str = "generated"
    has_both_sides: bool = False  # they were given, so an outline fits within them; otherwise the longer one counts
    keeps_cuts: bool = False  # no lock was asked for, so the maker's own cuts get none
    window: tuple[float, float, float, float] | None = None  # of a cut-out photo, in fractions from its top left
    repeat: tuple[float, float] | None = None  # of an infinite puzzle, whose window shows its picture repeating
    model_box: tuple[float, float, float, float] | None = None  # where the bounds of its model lie
    machine_wall: float  # the most that any of the machines named at the time needs
    machine_gap: float
    machine_radius: float
    machine_reach: float = 0  # the least that any of them allows; before version 3 there was no limit

    @property
    def sides_to_fit(self) -> tuple[float, ...]:
        """What a drawing is scaled to."""
        return self.size if self.has_both_sides else (max(self.size),)

    @property
    def least_size(self) -> tuple[float, float]:
        """Before it is drawn. A maker's cuts are fitted within the two sides, and may fill only one of them."""
        return (min(self.size), 0) if self.cuts and self.has_both_sides else self.size

    def picture(self, photo: Photo) -> Picture:
        return Picture(
            photo.image, self.size, self.focus, self.window, photo.alpha, self.zoom, repeats=bool(self.repeat)
        )
