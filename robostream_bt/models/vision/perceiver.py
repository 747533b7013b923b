"""A perceiver that has a model to outline and name what it sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from robostream_bt.geometry import Frame, Solid
from robostream_bt.perception import Detector, Expectation, Observation, Perceiver, Segmenter, ShapeEstimator
from robostream_bt.perception.outlines import Outline, named


class OpenPerceiver(Perceiver):
    """``observe`` stays cheap and runs no model. The caller decides when a frame is worth the detector."""

    def __init__(
        self,
        detector: Detector,
        segmenter: Segmenter | None = None,
        table_height: float | None = 0.0,
        shape_estimators: Sequence[ShapeEstimator] = (),
    ) -> None:
        super().__init__(segmenter, table_height=table_height, shape_estimators=shape_estimators)
        self.detector = detector

    def identify(self, frame: Frame, words: Sequence[str] = (), arm: Sequence[Solid] = ()) -> Observation:
        """The tokens of one frame, each with its names, among them those of ``words`` that fit it."""
        return self.revise(frame, arm, {}, self.detector.outline(self.observe(frame, arm), words), words)

    def revise(
        self,
        frame: Frame,
        arm: Sequence[Solid],
        expected: Mapping[str, Expectation],
        outlines: Sequence[Outline],
        words: Sequence[str],
    ) -> Observation:
        """As ``observe``, given what the detector said when it was asked for ``words``."""
        seen = self.observe(frame, arm, expected, [outline.mask for outline in outlines])
        return named(seen, outlines, words)
