"""Draw the example picture: balloons over a mountain lake at sunrise.

Run it as `python examples/draw_balloons.py`; it rewrites `balloons.jpg` beside itself.
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter

WIDTH, HEIGHT = 4500, 3000  # drawn large and scaled down, which smooths the edges
SAVED_SIZE = (3000, 2000)
SHORE = 0.72  # of the height
SUN = (0.6, 0.47)
SKY = {0: "#1f3a78", 0.2: "#4f6fb5", 0.36: "#d98ba6", 0.48: "#ffb070", 0.6: "#ffe3a0"}
RIDGES = ((0.53, 0.13, "#b87fa5"), (0.59, 0.11, "#84609c"), (0.65, 0.08, "#4c4a85"), (0.7, 0.04, "#25365f"))
BALLOONS = (
    (0.25, 0.26, 0.115, ("#e63946", "#fff1d6", "#f9a620", "#fff1d6")),
    (0.79, 0.2, 0.075, ("#06a6a6", "#fdf0d5", "#0b5d8a", "#fdf0d5")),
    (0.5, 0.15, 0.042, ("#ffd23f", "#ee4266")),
    (0.9, 0.44, 0.03, ("#7bc950", "#fff1d6")),
    (0.44, 0.43, 0.022, ("#9b5de5", "#fee440")),
    (0.07, 0.42, 0.026, ("#ff7b00", "#3a86ff")),
)

rng = np.random.default_rng(4)
y, x = np.ogrid[:HEIGHT, :WIDTH]


def rgb(color: str) -> np.ndarray:
    return np.array(ImageColor.getrgb(color), np.float32)


def noise(columns: int, rows: int, octaves: int, height: int = HEIGHT) -> np.ndarray:
    total = np.zeros((height, WIDTH), np.float32)
    for octave in range(octaves):
        coarse = Image.fromarray(rng.uniform(-1, 1, (rows << octave, columns << octave)).astype(np.float32))
        total += np.asarray(coarse.resize((WIDTH, height), Image.Resampling.BICUBIC)) * 0.52**octave
    return total


def blend(canvas: np.ndarray, color: np.ndarray, amount: np.ndarray) -> None:
    canvas += (color - canvas) * np.clip(amount, 0, 1)[..., None].astype(np.float32)


def paint_sky() -> np.ndarray:
    stops = np.array([rgb(color) for color in SKY.values()])
    column = np.stack([np.interp(y / HEIGHT, list(SKY), channel) for channel in stops.T], axis=-1)
    canvas = np.repeat(column.astype(np.float32), WIDTH, axis=1)
    from_sun = np.hypot(x - SUN[0] * WIDTH, y - SUN[1] * HEIGHT) / HEIGHT
    blend(canvas, rgb("#ffc9b8"), (noise(4, 14, 6) - 0.15) * (0.35 + 1.2 * y / HEIGHT))
    blend(canvas, rgb("#fff0b8"), 0.95 * np.exp(-from_sun / 0.17))
    blend(canvas, rgb("#fffdf0"), (0.055 - from_sun) * 400)
    return canvas


def paint_ridges(canvas: np.ndarray) -> None:
    valley = 0.35 + 1.5 * np.abs(x / WIDTH - SUN[0])
    for level, rise, color in RIDGES:
        crest = level - rise * valley * (0.9 - np.abs(noise(5, 1, 7, height=1)) * 1.2)
        depth = y / HEIGHT - crest
        rock = rgb(color) * (1 + 0.07 * noise(30, 14, 4))[..., None]
        blend(rock, rgb("#ffc7a1"), np.minimum(depth * 2.6, 0.4))
        blend(canvas, rock, depth * HEIGHT)


def paint_balloon(canvas: np.ndarray, across: float, down: float, size: float, colors: tuple[str, ...]) -> None:
    radius, centre, middle = size * WIDTH, across * WIDTH, down * HEIGHT
    window = np.s_[int(middle - radius) : int(middle + 1.9 * radius), int(centre - radius) : int(centre + radius) + 1]
    u, v = (x[:, window[1]] - centre) / radius, (y[window[0]] - middle) / radius
    girth = np.where(v < 0.55, np.sqrt(np.clip(1 - v**2, 1e-6, 1)), np.clip(0.835 - 0.72 * (v - 0.55), 1e-6, 1))
    around = np.arcsin(np.clip(u / girth, -1, 1))
    gore = around / np.pi * 11 + 5.5
    band = np.abs(v - 0.12 * np.cos(around) - 0.16 * np.abs(gore % 1 - 0.5)) < 0.11
    cloth = np.array([rgb(color) for color in colors])[(gore.astype(int) + band) % len(colors)]
    light = 0.72 + 0.3 * np.cos(around - np.sign(SUN[0] - across) * 0.6) - 0.1 * v - 0.5 * (gore % 1 - 0.5) ** 2
    ropes = np.abs(np.abs(u) - (0.2 - 0.45 * (v - 1.4))) < 0.007
    blend(canvas[window], rgb("#3b2a2a"), 1.0 * (ropes & (v > 1.35) & (v < 1.65)))
    weave = 1 + 0.15 * np.sin(u * 150) * np.sin(v * 150)
    blend(
        canvas[window],
        rgb("#7a4a28") * weave[..., None],
        1.0 * ((np.abs(u) < 0.11) & (np.abs(v - 1.7) < 0.09)),
    )
    blend(canvas[window], cloth * light[..., None], (girth - np.abs(u)) * radius * (v < 1.4))


def paint_lake(canvas: np.ndarray) -> None:
    shore = int(SHORE * HEIGHT)
    depth = y[shore:] - shore
    ripples = noise(14, 110, 3, HEIGHT - shore) * (0.25 + depth / len(depth))
    rows = np.clip(shore - 1 - 1.7 * depth + 55 * ripples, 0, shore - 1).astype(int)
    canvas[shore:] = canvas[rows, np.clip(x + 22 * ripples, 0, WIDTH - 1).astype(int)]
    blend(canvas[shore:], rgb("#14507a"), 0.18 + 0.35 * depth / len(depth) + 0.08 * ripples)


def draw_banks(image: Image.Image) -> None:
    """Pines and a flowering meadow in both lower corners."""
    draw = ImageDraw.Draw(image)

    def bank(across: np.ndarray) -> np.ndarray:
        return HEIGHT * (1.03 - 0.75 * np.abs(across / WIDTH - 0.55) ** 2)

    for across in WIDTH * np.concatenate([rng.uniform(0, 0.17, 8), rng.uniform(0.88, 1, 6)]):
        tall, foot = rng.uniform(0.14, 0.3) * HEIGHT, bank(across) + 40
        for tier in np.linspace(0, 1, 46):
            top, reach = (
                foot - tall * (0.15 + 0.85 * tier),
                tall * 0.2 * (1.06 - tier) * rng.uniform(0.6, 1.1),
            )
            green = tuple(int(channel * rng.uniform(0.85, 1.15)) for channel in (16, 52, 56))
            sag = top + tall * 0.1
            draw.polygon([(across, top), (across + reach, sag), (across, sag - 25), (across - reach, sag)], green)
    spots = rng.uniform(0, WIDTH, 26000)
    for across, down in zip(spots, bank(spots) + rng.uniform(0, 0.24 * HEIGHT, len(spots)), strict=True):
        blade = tuple(int(channel * rng.uniform(0.6, 1.3)) for channel in (30, 86, 58))
        draw.line([(across, down + 50), (across + rng.uniform(-22, 22), down - 30)], blade, 13)
    spots = rng.uniform(0, WIDTH, 1500)
    for across, down in zip(spots, bank(spots) + rng.uniform(0, 0.24 * HEIGHT, len(spots)), strict=True):
        size, color = rng.uniform(6, 13), rng.choice(["#ff5d73", "#ffd23f", "#fff1d6", "#c77dff"])
        for petal in size * np.exp(2j * np.pi * (np.arange(5) / 5 + rng.random())):
            draw.circle((across + petal.real, down + petal.imag), 0.7 * size, str(color))
        draw.circle((across, down), 0.55 * size, "#f98e1d")


def main() -> None:
    canvas = paint_sky()
    paint_ridges(canvas)
    for balloon in BALLOONS:
        paint_balloon(canvas, *balloon)
    paint_lake(canvas)
    image = Image.fromarray(np.clip(canvas, 0, 255).astype(np.uint8))
    draw_banks(image)
    image = image.filter(ImageFilter.SMOOTH).resize(SAVED_SIZE, Image.Resampling.LANCZOS)
    image.save(Path(__file__).with_name("balloons.jpg"), quality=86, optimize=True)


if __name__ == "__main__":
    main()
