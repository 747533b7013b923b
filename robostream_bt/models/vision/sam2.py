"""SAM2.1 says how far each of geometry's proposals reaches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.models.pretrained import Loaded, enough_memory, load
from robostream_bt.perception import Observation
from robostream_bt.perception.outlines import Outline

DEFAULT_MODEL = "facebook/sam2.1-hiera-tiny"
SETTING = "segmenter_model"
_BATCH = 8  # boxes decoded at once, each of which takes about 50 MB


class Sam2Detector:
    """A Detector that outlines every object, and names none."""

    needs_words = False

    def __init__(self, name: str | None = None, device: str | None = None) -> None:
        self._name, self._device = name or DEFAULT_MODEL, device

    def outline(self, seen: Observation, words: Sequence[str]) -> list[Outline]:
        boxes = [
            [columns.start, rows.start, columns.stop - 1, rows.stop - 1]
            for rows, columns in filter(None, ndimage.find_objects(seen.labels))
        ]
        masks = [mask for mask in self._masks(seen.frame.color, boxes) if mask[seen.labels > 0].any()]
        # A box always yields a mask, even of a shadow, so a mask is no evidence of an object.
        return [Outline(mask & (seen.labels > 0)) for mask in masks]

    @cached_property
    def _loaded(self) -> Loaded:
        return load(self._name, "Sam2Model", self._device, SETTING)

    def _masks(self, color: Array, boxes: list[list[int]]) -> list[Array]:
        model, processor = self._loaded.model, self._loaded.processor
        if not boxes:
            return []
        inputs = processor(images=color.copy(), input_boxes=[boxes], return_tensors="pt")
        masks: list[Array] = []
        with enough_memory(self._name, SETTING):
            image = model.get_image_embeddings(inputs["pixel_values"].to(model.device))
            for batch in inputs["input_boxes"].float().to(model.device).split(_BATCH, dim=1):
                found = model(image_embeddings=image, input_boxes=batch, multimask_output=False)
                (whole,) = processor.post_process_masks(found.pred_masks.cpu(), inputs["original_sizes"])
                masks += list(whole[:, 0].numpy())
        return masks
