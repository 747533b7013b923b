"""Draws everyday objects for a short task: their kinds, sizes and colours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from robostream_bt.geometry import Kind, Shape
from robostream_sim.benchmark.structures import Slot, Structure
from robostream_sim.benchmark.task import Task
from robostream_sim.scene.forms import FORMS, Size, form
from robostream_sim.scene.mechanisms import Button, Drawer, Mechanism

T = TypeVar("T")

_COLORS = ("red", "green", "blue", "yellow", "purple", "cyan", "pink")
_SCALE = (0.9, 1.1)
_SIZES: dict[str, Size] = {
    "cube": (0.04, 0.04, 0.04),
    "block": (0.1, 0.1, 0.04),
    "bar": (0.09, 0.035, 0.03),
    "cylinder": (0.042, 0.042, 0.075),
    "mug": (0.085, 0.06, 0.07),
    "bottle": (0.045, 0.045, 0.11),
    "spoon": (0.125, 0.036, 0.014),
    "carrot": (0.11, 0.028, 0.028),
    "plate": (0.18, 0.18, 0.012),
    "basket": (0.18, 0.14, 0.05),
    "pot": (0.09, 0.09, 0.055),
    "target": (0.09, 0.09, 0.001),
    "button": (0.06, 0.06, 0.035),
    "drawer": (0.14, 0.15, 0.07),
}
_KINDS = {
    "cylinder": Kind.CYLINDER,
    "target": Kind.MARKER,
    **dict.fromkeys(("plate", "basket", "pot"), Kind.TRAY),
}
#: Words before a noun, and the pitch (degrees) that they stand for.
_POSTURES = {"lying": 90.0, "standing": 90.0}
_FACING = (-60.0, 60.0)  # degrees from the robot's x axis, at the far end of which the camera is
_CENTRAL_X, _CENTRAL_Y = (0.43, 0.57), (-0.17, 0.17)
_BYSTANDERS = ("cube", "bar", "cylinder", "mug", "bottle", "carrot", "spoon")


class Setting:
    """Collects a task's pieces. Each has a colour of its own, and is named by colour and noun."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._colors = [str(color) for color in random.permutation(_COLORS)]
        self._pieces: dict[str, Shape] = {}
        self._mechanisms: dict[str, Mechanism] = {}
        self._structures: list[Structure] = []

    def choose(self, options: Sequence[T]) -> T:
        return options[int(self._random.integers(len(options)))]

    def add(self, *options: str, central: bool = False) -> str:
        """One of these, such as "mug" or "lying bottle". A ``central`` one has room on every side."""
        present = {name.split()[-1] for name in self._pieces}
        *posture, noun = self.choose([o for o in options if o.split()[-1] not in present] or options).split()
        name, size = self._name(noun), self._size(noun)
        shape = Shape(_KINDS.get(noun, Kind.BOX), size, round=noun in ("plate", "pot"))
        self._pieces[name] = form(noun, size) if noun in FORMS else shape
        structure = Structure((Slot(name, pitch=_POSTURES[posture[0]] if posture else 0.0),))
        self._structures.append(replace(structure, x=_CENTRAL_X, y=_CENTRAL_Y) if central else structure)
        return name

    def lid(self, pot: str, on: bool) -> str:
        """For the pot that was added last."""
        name, across = self._name("lid"), self._pieces[pot].size[0] + 0.006
        self._pieces[name] = form("lid", (across, across, 0.03))
        slots = (*self._structures.pop().slots, Slot(name, on=(pot,))) if on else (Slot(name),)
        self._structures.append(Structure(slots))
        return name

    def button(self) -> str:
        return self._mount("button", Button(self._size("button")), (-180, 180))

    def drawer(self, out: tuple[float, float] = (0.0, 0.0)) -> str:
        """``out`` bounds the share of its travel by which it is open."""
        shut = Drawer(self._size("drawer"))
        return self._mount("drawer", replace(shut, out=self._random.uniform(*out) * shut.travel), _FACING)

    def task(self, say: str, judged: str, bystanders: int = 2, moves: int = 1) -> Task:
        for _ in range(bystanders):
            self.add(*_BYSTANDERS)
        start = tuple(self._structures)
        return Task("", self._pieces, start, say=say, judged=judged, mechanisms=self._mechanisms, moves=moves)

    def _mount(self, noun: str, mechanism: Mechanism, heading: tuple[float, float]) -> str:
        name = self._name(noun)
        self._pieces[name], self._mechanisms[name] = mechanism.room, mechanism
        self._structures.append(Structure((Slot(name),), heading))
        return name

    def _name(self, noun: str) -> str:
        return f"{'orange' if noun == 'carrot' else self._colors.pop()} {noun}"

    def _size(self, noun: str) -> Size:
        x, y, z = np.multiply(_SIZES[noun], self._random.uniform(*_SCALE)).tolist()
        return x, y, z
