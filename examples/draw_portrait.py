"""Draws examples/portrait.jpg: three painted figures, with faces that are lifelike enough for the face detector."""

import io
from pathlib import Path
from typing import NamedTuple

import resvg_py
from PIL import Image

WIDTH, HEIGHT = 2400, 1800  # pixels


class Sitter(NamedTuple):
    place: str  # an SVG transform of a head that is 200 wide, round the origin
    skin: str
    shade: str
    hair: str
    shirt: str
    hair_behind: str  # an SVG path


LONG = "M-118-20C-130-190 130-190 118-20C150 120 140 220 90 250L-90 250C-140 220-150 120-118-20Z"
SHORT = "M-106 0C-135-195 135-195 106 0Z"
BOB = "M-116-10C-135-195 135-195 116-10C135 70 125 120 80 125L-80 125C-125 120-135 70-116-10Z"
SITTERS = (
    Sitter("translate(375 330) rotate(5) scale(.92)", "#f0c4a2", "#c98f6e", "#6b3418", "#b8413a", LONG),
    Sitter("translate(835 290) rotate(-5) scale(.98)", "#b9805a", "#845234", "#20160f", "#27567a", SHORT),
    Sitter("translate(600 590) rotate(-2) scale(.74)", "#dba880", "#aa744f", "#38220f", "#e9b434", BOB),
)
GARDEN = """
<linearGradient id="sky" x2="0" y2="1">
<stop stop-color="#8fc3e6"/><stop offset=".7" stop-color="#f8ecd0"/></linearGradient>
<filter id="far"><feGaussianBlur stdDeviation="5"/></filter>
<filter id="soft" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="7"/></filter>
<rect width="1200" height="900" fill="url(#sky)"/>
<g filter="url(#far)">
<circle cx="1080" cy="130" r="70" fill="#fff6c9"/>
<path d="M-20 480Q200 330 480 450T1220 400V920H-20Z" fill="#9dbd8e"/>
<path d="M-20 620Q300 480 700 590T1220 540V920H-20Z" fill="#6b9c5c"/>
<path d="M70 300h34V700H70Z" fill="#6a4a30"/>
<g fill="#3f7544">
<circle cx="80" cy="230" r="125"/><circle cx="10" cy="340" r="95"/><circle cx="160" cy="110" r="80"/></g>
</g>"""
EYE = """
<ellipse cx="41" cy="-16" rx="28" ry="15" fill="{shade}" opacity=".7" filter="url(#soft)"/>
<path d="M21-10Q41-29 62-11Q42 2 21-10Z" fill="#fbf5ef"/>
<circle cx="41" cy="-13" r="9.5" fill="#4a2f1c"/><circle cx="41" cy="-13" r="4.5"/>
<g fill="none" stroke-linecap="round">
<path d="M20-10Q41-30 64-11" stroke="#2a1a12" stroke-width="3.5"/>
<path d="M19-38Q44-52 71-36" stroke="{hair}" stroke-width="7"/>
</g>
<ellipse cx="57" cy="35" rx="22" ry="16" fill="#e06a5a" opacity=".28" filter="url(#soft)"/>
<ellipse cx="10" cy="41" rx="5" ry="2.6" fill="#5d3320"/>"""
FIGURE = """
<radialGradient id="skin{n}" cx=".46" cy=".45" r=".62">
<stop offset=".55" stop-color="{skin}"/><stop offset="1" stop-color="{shade}"/></radialGradient>
<g transform="{place}">
<path d="{hair_behind}" fill="{hair}"/>
<path d="M-42 90h84V200H-42Z" fill="{shade}"/>
<path d="M-50 160Q0 225 50 160C170 185 215 220 235 760H-235C-215 220-170 185-50 160Z" fill="{shirt}"/>
<path d="M-150 330L-160 760M150 330L160 760" stroke="#000" stroke-width="9" opacity=".35" filter="url(#soft)"/>
<g fill="{shade}"><ellipse cx="-97" cy="8" rx="13" ry="26"/><ellipse cx="97" cy="8" rx="13" ry="26"/></g>
<path d="M-95-30C-98-150 98-150 95-30C98 70 50 130 0 132C-50 130-98 70-95-30Z" fill="url(#skin{n})"/>
<path d="M-100-15C-120-175 120-175 100-15C90-60 60-75 30-92C0-70-80-80-100-15Z" fill="{hair}"/>
<path d="M8-12L20 38Q0 52-19 39" fill="none" stroke="{shade}" stroke-width="10" filter="url(#soft)"/>
<path d="M-19 33Q-24 43-12 44Q0 51 12 44Q24 43 19 33" fill="none" stroke="{shade}" stroke-width="3"/>
{eye}<g transform="scale(-1 1)">{eye}</g>
<path d="M-39 68Q-12 63 0 66Q12 63 39 68Q26 97 0 97Q-26 97-39 68Z" fill="#ad4a45"/>
<path d="M-32 71Q0 75 32 71Q18 85 0 85Q-18 85-32 71Z" fill="#fffaf2"/>
</g>"""


def main() -> None:
    figures = (
        FIGURE.format(n=n, eye=EYE.format(**sitter._asdict()), **sitter._asdict()) for n, sitter in enumerate(SITTERS)
    )
    page = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 900">{GARDEN}{"".join(figures)}</svg>'
    png = resvg_py.svg_to_bytes(svg_string=page, width=WIDTH, height=HEIGHT)
    Image.open(io.BytesIO(bytes(png))).convert("RGB").save(Path(__file__).with_name("portrait.jpg"), quality=86)


if __name__ == "__main__":
    main()
