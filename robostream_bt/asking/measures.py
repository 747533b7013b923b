"""The words that ask for a measure."""

from __future__ import annotations


def _words(*rows: tuple[str, str, str]) -> dict[str, tuple[str, int]]:
    return {
        word: (measure, sign)
        for measure, least, most in rows
        for sign, words in ((-1, least), (1, most))
        for word in words.split()
    }


#: Each word's measure, and whether it asks for more (1) or less (-1) of it.
COMPARATIVES = _words(
    ("distance", "nearer closer", "farther further"),
    ("top", "lower", "higher"),
    ("height", "shorter", "taller"),
    ("width", "narrower", "wider broader"),
    ("length", "", "longer"),
    ("thickness", "thinner flatter", "thicker"),
    ("size", "smaller", "larger bigger"),
)
SUPERLATIVES = _words(
    ("across", "leftmost", "rightmost"),
    ("away", "frontmost foremost", "rearmost backmost"),
    ("distance", "nearest closest", "farthest furthest"),
    ("top", "", "highest topmost uppermost"),
    ("bottom", "lowest bottommost", ""),
    ("height", "shortest", "tallest"),
    ("width", "narrowest", "widest broadest"),
    ("length", "", "longest"),
    ("thickness", "thinnest flattest", "thickest"),
    ("size", "smallest tiniest", "largest biggest"),
)
#: Plain words that pick an object as a superlative does: "the left cube", "the small cube".
PLAIN = _words(
    ("across", "left", "right"),
    ("away", "front", "back rear"),
    ("top", "", "top upper"),
    ("bottom", "bottom", ""),
    ("height", "short", "tall"),
    ("length", "", "long"),
    ("size", "small little", "large big"),
)
