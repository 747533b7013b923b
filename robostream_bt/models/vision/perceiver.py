"""A perceiver that has a model to outline and name what it sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from robostream_bt.geometry import Frame, Solid
from robostream_bt.perception import Expectation, Observation, Perceiver, Segmenter
from robostream_bt.perception.objects.specialists import Specialist
from robostream_bt.perception.outlines import Outline, named


class Outliner(Protocol):
    """A model that finds whole objects and names them."""

    @property
    def needs_words(self) -> bool:
        """Whether it finds only what it is told to look for, so that a VLM should list the task's objects."""
        ...

    def outline(self, seen: Observation, words: Sequence[str]) -> list[Outline]:
        """The objects of a frame that geometry has looked at. Blocks, and may raise ComponentError."""
        ...


class OpenPerceiver(Perceiver):
    """``observe`` stays cheap and runs no model. The caller decides when a frame is worth the outliner."""

    def __init__(
        self,
        outliner: Outliner,
        segmenter: Segmenter | None = None,
        table_height: float | None = 0.0,
        specialists: Sequence[Specialist] = (),
    ) -> None:
        super().__init__(segmenter, table_height=table_height, specialists=specialists)
        self.outliner = outliner

    def identify(self, frame: Frame, words: Sequence[str] = (), arm: Sequence[Solid] = ()) -> Observation:
        """The tokens of one frame, each with its names, among them those of ``words`` that fit it."""
        return self.revise(frame, arm, {}, self.outliner.outline(self.observe(frame, arm), words), words)

    def revise(
        self,
        frame: Frame,
        arm: Sequence[Solid],
        expected: Mapping[str, Expectation],
        outlines: Sequence[Outline],
        words: Sequence[str],
    ) -> Observation:
        """As ``observe``, given what the outliner said when it was asked for ``words``."""
        seen = self.observe(frame, arm, expected, [outline.mask for outline in outlines])
        return named(seen, outlines, words)
