"""Users' names in figures and tables, at any length and in any script."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from unicodedata import east_asian_width

from matplotlib.font_manager import findSystemFonts, fontManager, ttfFontProperty
from matplotlib.ft2font import FT2Font

FAMILY = "DejaVu Sans"  # comes with matplotlib


def ems(text: str) -> float:
    """An upper estimate of the text's width, in units of the font's size."""

    def em(letter: str) -> float:
        if east_asian_width(letter) in "WF" or letter in "mwMW@%":
            return 1.0
        return 0.4 if letter in " .,:;'[]()/filjtrI" else 0.76 if letter.isupper() else 0.64

    return sum(map(em, text))


def wrapped(text: str, inches: float, size: float = 8) -> str:
    """The whole text in lines of this width, broken between words where possible."""
    limit, lines = inches * 72 / size, [""]
    for word in re.findall(r"[^ _/-]*[ _/-]|[^ _/-]+", " ".join(text.split())):
        for piece in [word] if ems(word) <= limit else word:
            if lines[-1] and ems(lines[-1] + piece.rstrip()) > limit:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.strip() for line in lines)


def height(texts: Iterable[str], size: float = 8) -> float:
    """The height of the tallest text, in inches."""
    return max((1 + text.count("\n") for text in texts), default=1) * 1.3 * size / 72


def length(texts: Iterable[str], size: float = 8) -> float:
    """The length of the longest line, in inches."""
    return max(ems(line) for text in texts for line in text.split("\n")) * size / 72


class Fonts(NamedTuple):
    families: list[str]
    lacking: str  # the letters that no installed font has
    outlined: frozenset[str]  # those of fonts that matplotlib cannot embed: any but TrueType


def fonts_for(text: str) -> Fonts:
    own = _letters(fontManager.findfont(FAMILY))
    return _fallback_fonts(frozenset(map(ord, "".join(text.split()))) - own)


@cache
def _fallback_fonts(wanted: frozenset[int]) -> Fonts:
    """System fonts for these letters. matplotlib's cached list misses any installed later."""
    found = []
    for path in sorted(findSystemFonts()) if wanted else ():
        with suppress(OSError, RuntimeError, NotImplementedError):  # damaged, or only bitmaps
            font = ttfFontProperty(face := FT2Font(path))
            has, profile = wanted & face.get_charmap().keys(), face.get_sfnt_table("maxp")
            # Apple's LastResort has a box for every letter.
            if has and "lastresort" not in font.name.lower().replace(" ", ""):
                odd = font.style != "normal", abs(int(font.weight) - 400), "Serif" in font.name
                postscript = not profile or profile["version"][0] < 1
                found.append((-len(has), odd, postscript, path, font.name, has))
    families, lacking, outlined = [FAMILY], set(wanted), set[int]()
    for _, _, postscript, path, name, has in sorted(found):
        if has & lacking:
            fontManager.addfont(path)
            families.append(name)
            outlined |= has & lacking if postscript else set()
            lacking -= has
    return Fonts(families, "".join(map(chr, sorted(lacking))), frozenset(map(chr, outlined)))


@cache
def _letters(path: str) -> frozenset[int]:
    return frozenset(FT2Font(path).get_charmap())
