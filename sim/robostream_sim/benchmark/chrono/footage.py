"""Pictures and clips on disk, and the frames of them that a model is shown."""

from __future__ import annotations

import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from robostream_bt.perception.frames import read_color

MIN_FRAMES = 4  # of any clip, as in RoboChrono's protocol
LONGEST_SIDE = 768  # pixels; larger pictures are scaled down


@dataclass(frozen=True)
class Still:
    """A picture file, and the time in its run at which it was taken."""

    path: Path
    time: float = 0.0

    def load(self) -> Image.Image:
        picture = Image.fromarray(read_color(self.path))
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return picture


class Footage(Protocol):
    @property
    def seconds(self) -> float: ...

    def frames(self, count: int) -> list[tuple[float, Image.Image]]:
        """At most ``count`` frames, spread over its length, each with its seconds from the start."""


@dataclass(frozen=True)
class Reel:
    """Footage made of stills in the order of time. Each stands until the next."""

    stills: tuple[Still, ...]

    @property
    def start(self) -> float:
        return self.stills[0].time

    @property
    def seconds(self) -> float:
        return self.stills[-1].time - self.start

    def at(self, offsets: Iterable[float]) -> list[Still]:
        """What stands at each of these seconds from the start: never a still that was taken later."""
        taken = [still.time - self.start for still in self.stills]
        return [self.stills[bisect.bisect_right(taken, offset) - 1] for offset in offsets]

    def frames(self, count: int) -> list[tuple[float, Image.Image]]:
        chosen = dict.fromkeys(self.at(np.linspace(0, self.seconds, count)))
        return [(still.time - self.start, still.load()) for still in chosen]
