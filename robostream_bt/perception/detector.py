"""The seam for a model that finds whole objects in a frame, and names them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from robostream_bt.perception.outlines import Outline
from robostream_bt.perception.tokens import Observation


class Detector(Protocol):
    """It sees a frame only when there is something to learn from it."""

    @property
    def needs_words(self) -> bool:
        """Whether it finds only what it is told to look for, so that a VLM should list the task's objects."""
        ...

    def outline(self, seen: Observation, words: Sequence[str]) -> list[Outline]:
        """The objects of a frame that geometry has looked at. Blocks, and may raise ComponentError."""
        ...
