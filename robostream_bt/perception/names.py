"""What a person would call an object."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from robostream_bt.geometry import Kind, Shape

_CUBE = 1.2  # A box is a cube up to this ratio of its longest side to its shortest,
_BAR = 1.9  # and a bar from this ratio of its longest side to the next.
_POT = 0.4  # A round tray is a pot from this ratio of its height to its width.
_BETTER_VIEW = 1.5  # A view with this many times the pixels overrules what a model said of an earlier one.


@dataclass(frozen=True)
class Names:
    """What a model calls one object.

    Attributes:
        fitting: the names that fit it, such as "mug", the best first.
        sought: the names that it was tried against, whether or not they fit.
        pixels: how much of it the model saw.
    """

    fitting: tuple[str, ...]
    sought: tuple[str, ...]
    pixels: int

    def answers(self, words: Iterable[str]) -> bool:
        return set(words) <= {*self.sought, *self.fitting}

    def revised(self, later: Names) -> Names:
        """A verdict stands unless the view is much better, so that a name keeps its meaning during a task."""
        if later.pixels > _BETTER_VIEW * self.pixels:
            return later
        fresh = [word for word in later.sought if not self.answers([word])]
        fitting = [word for word in fresh if word in later.fitting]
        return Names((*self.fitting, *fitting), (*self.sought, *fresh), self.pixels)


def describe(color: str, shape: Shape) -> str:
    """A colour word and a noun, such as 'red cube', 'white bar', 'blue mug' or 'grey object'."""
    if shape.noun or shape.kind is Kind.OTHER:
        return f"{color} {shape.noun or 'object'}"
    if shape.kind is Kind.TRAY and shape.round and shape.size[2] > _POT * shape.size[0]:
        return f"{color} pot"
    if shape.kind is not Kind.BOX:
        return f"{color} {shape.kind.value}"
    shortest, middle, longest = sorted(shape.size)
    noun = "cube" if longest <= _CUBE * shortest else "bar" if longest >= _BAR * middle else "block"
    return f"{color} {noun}"
