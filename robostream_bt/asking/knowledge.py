"""What there is to answer from, and how it is put into words."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PIL.Image import Image

from robostream_bt.asking.english.wording import UNITS
from robostream_bt.geometry import Kind
from robostream_bt.memory import Thing, World, containers
from robostream_bt.runs.explanation.words import listing


@dataclass(frozen=True)
class Knowledge:
    """The CSTG at one moment, and its limits.

    Attributes:
        of_run: whether it is a run's memory, and not that of one frame.
        calibrated: whether its frame is the robot's.
        partial: the objects of which too little was in view for their size to be trusted.
        looked_into: the cups that have been lifted, and the drawers and vessels that were seen open.
        pressed: the buttons that the run has pressed.
        picture: draws the camera's picture with the objects' ids, unless the run has dropped it.
        unit: in which lengths are told.
    """

    world: World
    of_run: bool = False
    calibrated: bool = True
    partial: frozenset[str] = frozenset()
    looked_into: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()
    picture: Callable[[], Image | None] = lambda: None
    unit: str = "cm"

    def the(self, *things: Thing) -> str:
        """Such as "the red cube and the camera"."""
        return listing(f"the {self.world.name(each.id) if self.has(each) else each.name}" for each in things)

    def has(self, thing: Thing) -> bool:
        """Whether it is an object, and no landmark."""
        return thing.id in self.world.things

    def length(self, metres: float) -> str:
        """To the millimetre."""
        size = UNITS[self.unit]
        return f"{metres / size:z.{round(math.log10(size / 0.001))}f} {self.unit}"

    def secret(self, thing: Thing, hollow: bool = False) -> str:
        """Why it is not known what is in or under a thing, if it is not. ``hollow``: it was called a cup."""
        world = self.world
        lidded = (each for each in world.placed if containers.lid_on(world, each) is thing)
        box = next(lidded, None) or containers.drawer_of(world, thing) or thing
        if box.id in self.looked_into:
            return ""
        cause = "the run has not seen" if self.of_run else "one frame cannot show"
        if hollow or box.solid.shape.kind is Kind.CUP:
            return f"{cause} what is under {self.the(box)}"
        if self.has(box) and containers.can_open(box) and not containers.is_open(world, box):
            return f"{cause} what is in {self.the(box)}, which is {containers.state_of(world, box)}"
        return ""


@dataclass(frozen=True)
class Verdict:
    """Whether something is so, or None if that is not known; and the fact that decides it."""

    holds: bool | None
    fact: str


def any_of(truths: Iterable[bool | None]) -> bool | None:
    values = list(truths)
    return True if True in values else None if None in values else False


def all_of(truths: Iterable[bool | None]) -> bool | None:
    values = list(truths)
    return False if False in values else None if None in values else True
