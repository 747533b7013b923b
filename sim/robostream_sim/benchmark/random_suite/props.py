"""The objects of a random scene: any shape, size and colour, and the words that a person has for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE, RGB
from robostream_sim.scene import shade
from robostream_sim.scene.forms import assembled, block, form
from robostream_sim.scene.mechanisms import Button, Drawer, Mechanism

T = TypeVar("T")

SMALLEST = 0.010  # m
_LARGEST = 0.095  # m across, which is more than most grippers span
#: Nouns that a person might use for one another's objects. "Object" fits them all.
_FAMILIES = (
    {"cube", "box", "bar", "prism", "marker", "drawer", "button"},
    {"cylinder", "cup", "bottle", "mug", "carrot", "spoon", "lid", "button", "pot"},
    {"tray", "pot", "mug", "drawer", "marker", "cup", "box"},
)


@dataclass(frozen=True)
class Prop:
    """An object before it has a place.

    Attributes:
        colors: its colour's word; or two, if it lies between them.
        shape: for a mechanism, the room that it takes up.
    """

    noun: str
    colors: tuple[str, ...]
    rgb: RGB
    shape: Shape
    mechanism: Mechanism | None = None

    @property
    def words(self) -> str:
        return f"{'-'.join(self.colors)} {self.noun}"

    def could_be_called(self, other: Prop) -> bool:
        """Whether the words for one might be taken to mean the other."""
        nouns = {self.noun, other.noun}
        akin = "object" in nouns or any(nouns <= family for family in _FAMILIES)
        return akin and not set(self.colors).isdisjoint(other.colors)


def pick(random: Generator, options: Sequence[T]) -> T:
    return options[int(random.integers(len(options)))]


def draw_prop(random: Generator, noun: str, colors: tuple[str, ...]) -> Prop:
    red, green, blue = (int(level) for level in np.mean([shade(word, random) for word in colors], axis=0))
    made = _MAKERS[noun](random)
    if isinstance(made, Shape):
        return Prop(noun, colors, (red, green, blue), made)
    return Prop(noun, colors, (red, green, blue), made.room, made)


def draw_bystander(random: Generator, nouns: Sequence[str]) -> Prop:
    """One in five has a colour between two of the words."""
    colors = random.choice(list(PALETTE), 2 if random.random() < 0.2 else 1, replace=False)
    return draw_prop(random, pick(random, nouns), tuple(map(str, colors)))


def lid_for(pot: Shape) -> Shape:
    return form("lid", (pot.size[0], pot.size[0], 0.024))


def _across(random: Generator, least: float = SMALLEST, most: float = _LARGEST) -> float:
    """Small ones are somewhat likelier: a fifth of the cubes are under 20 mm, and an eighth over 80."""
    return random.uniform(math.sqrt(least), math.sqrt(most)) ** 2


def _box(random: Generator) -> Shape:
    """Too uneven for a cube, and too stout for a bar."""
    thin = _across(random, most=0.085)
    middle, long = thin * random.uniform(1.0, 1.35), thin * random.uniform(1.5, 2.0)
    return Shape(Kind.BOX, (long, middle, thin))


def _bar(random: Generator) -> Shape:
    thin = _across(random, most=0.035)
    wide = thin * random.uniform(1.0, 1.3)
    return Shape(Kind.BOX, (wide * random.uniform(2.8, 4.5), wide, thin))


def _cylinder(random: Generator) -> Shape:
    across = _across(random)
    return Shape(
        Kind.CYLINDER, (across, across, float(np.clip(across * random.uniform(0.4, 4), SMALLEST, 0.2)))
    )


def _prism(random: Generator) -> Shape:
    """Its slopes differ clearly from its base, or nothing would say which way up it is."""
    base, pitch = _across(random, 0.02, 0.08), pick(random, ((0.5, 0.65), (1.15, 1.4)))
    return Shape(Kind.PRISM, (base, _across(random, most=0.07), base * random.uniform(*pitch)))


def _cup(random: Generator) -> Shape:
    across = random.uniform(0.045, 0.074)
    return Shape(Kind.CUP, (across, across, random.uniform(0.045, 0.09)), round=random.random() < 0.7)


def _tray(random: Generator) -> Shape:
    length, round = random.uniform(0.07, 0.19), random.random() < 0.3
    width = length if round else max(0.06, length * random.uniform(0.6, 1.0))
    return Shape(Kind.TRAY, (length, width, random.uniform(0.012, 0.05)), round)


def _pot(random: Generator) -> Shape:
    across = random.uniform(0.07, 0.11)
    return Shape(Kind.TRAY, (across, across, random.uniform(0.045, 0.07)), round=True)


def _marker(random: Generator) -> Shape:
    side = random.uniform(0.05, 0.11)
    return Shape(Kind.MARKER, (side, side, 0.001), round=random.random() < 0.3)


def _mug(random: Generator) -> Shape:
    across = random.uniform(0.04, 0.075)
    return form("mug", (across + random.uniform(0.018, 0.028), across, random.uniform(0.045, 0.09)))


def _bottle(random: Generator) -> Shape:
    across = random.uniform(0.025, 0.06)
    return form("bottle", (across, across, across * random.uniform(2.2, 3.5)))


def _spoon(random: Generator) -> Shape:
    width = random.uniform(0.024, 0.04)
    return form("spoon", (width * random.uniform(3.2, 4.2), width, random.uniform(0.011, 0.016)))


def _carrot(random: Generator) -> Shape:
    across = random.uniform(0.018, 0.034)
    return form("carrot", (across * random.uniform(3.5, 5), across, across))


def _odd_body(random: Generator) -> Shape:
    """Two to four boxes and cylinders that run into one another."""
    parts: list[Solid] = []
    for _ in range(random.integers(2, 5)):
        kind, (x, y, z) = pick(random, (Kind.BOX, Kind.CYLINDER)), random.uniform(SMALLEST, 0.05, 3)
        part = block((x, x if kind is Kind.CYLINDER else y, z), 0, 0, 0, kind)
        last = parts[-1] if parts else part
        joint = last.pose.apply(np.array(last.shape.size) * random.uniform(-0.35, 0.35, 3))
        parts.append(part.moved(Pose.at((*joint[:2], z / 2), random.uniform(0, math.tau))))
    return assembled(parts).shape


def _button(random: Generator) -> Button:
    side = random.uniform(0.045, 0.07)
    return Button((side, side, random.uniform(0.022, 0.035)))


def _drawer(random: Generator) -> Drawer:
    depth = random.uniform(0.10, 0.13)
    shut = Drawer((depth, random.uniform(0.11, 0.15), random.uniform(0.06, 0.08)))
    return Drawer(shut.size, pick(random, (0.0, shut.travel * random.uniform(0.3, 1.0))))


_MAKERS: dict[str, Callable[[Generator], Shape | Mechanism]] = {
    "cube": lambda random: Shape(Kind.BOX, (side := _across(random), side, side)),
    "box": _box,
    "bar": _bar,
    "cylinder": _cylinder,
    "prism": _prism,
    "cup": _cup,
    "tray": _tray,
    "pot": _pot,
    "lid": lambda random: lid_for(_pot(random)),
    "marker": _marker,
    "mug": _mug,
    "bottle": _bottle,
    "spoon": _spoon,
    "carrot": _carrot,
    "object": _odd_body,
    "button": _button,
    "drawer": _drawer,
}
NOUNS = tuple(_MAKERS)
