"""A perceiver that has a model to outline and name what it sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from robostream_bt.geometry import Frame, Solid
from robostream_bt.models.vision.siglip import Namer
from robostream_bt.perception import Detector, Expectation, Observation, Perceiver, Segmenter, ShapeEstimator
from robostream_bt.perception.name_contest import shared_out
from robostream_bt.perception.outlines import Outline, named, with_names
from robostream_bt.perception.portraits import portraits


class OpenPerceiver(Perceiver):
    """``observe`` stays cheap and runs no model. The caller decides when a frame is worth one."""

    def __init__(
        self,
        detector: Detector | None,
        segmenter: Segmenter | None = None,
        table_height: float | None = 0.0,
        shape_estimators: Sequence[ShapeEstimator] = (),
        namer: Namer | None = None,
    ) -> None:
        super().__init__(segmenter, table_height=table_height, shape_estimators=shape_estimators)
        self.detector, self.namer = detector, namer

    def identify(self, frame: Frame, words: Sequence[str] = (), arm: Sequence[Solid] = ()) -> Observation:
        """The tokens of one frame, each with its names, among them those of ``words`` that fit it."""
        seen, for_detector = self.observe(frame, arm), () if self.namer else words
        if self.detector:
            seen = self.revise(frame, arm, {}, self.detector.outline(seen, for_detector), for_detector)
        if self.namer is None or not (words or self.detector):
            return seen
        pictures = portraits(seen.frame, seen.camera_pose, seen.labels, range(len(seen.tokens)))
        rated = zip(pictures, self.namer.rate(list(pictures.values()), words), strict=True)
        shared = shared_out({index: (names, seen.tokens[index].solid.shape) for index, names in rated})
        return with_names(seen, shared, words)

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
