"""What a person would call an object."""

from __future__ import annotations

from robostream_bt.geometry import Kind, Shape

_CUBE = 1.2  # A box is a cube up to this ratio of its longest side to its shortest,
_BAR = 1.9  # and a bar from this ratio of its longest side to the next.


def describe(color: str, shape: Shape) -> str:
    """A colour word and a noun, such as 'red cube', 'white bar' or 'grey object'."""
    if shape.kind is Kind.OTHER:
        return f"{color} object"
    if shape.kind is not Kind.BOX:
        return f"{color} {shape.kind.value}"
    shortest, middle, longest = sorted(shape.size)
    noun = "cube" if longest <= _CUBE * shortest else "bar" if longest >= _BAR * middle else "block"
    return f"{color} {noun}"
