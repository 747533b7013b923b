"""Open-vocabulary perception (RoboStream, section 3.2). No model is loaded until it is first needed."""

from __future__ import annotations

from robostream_bt.models.vision.perceiver import OpenPerceiver, Outliner
from robostream_bt.models.vision.sam2 import Sam2Outliner
from robostream_bt.models.vision.sam3 import Sam3Outliner
from robostream_bt.models.vision.siglip import Namer
from robostream_bt.perception import Perceiver, Segmenter
from robostream_bt.settings import Settings

__all__ = ["OpenPerceiver", "Outliner", "open_perceiver"]


def open_perceiver(
    settings: Settings, table_height: float | None, segmenter: Segmenter | None = None
) -> Perceiver:
    """The perceiver that the settings name. ``segmenter`` finds its pieces, in place of the geometric one."""
    if settings.segmenter == "geometric":
        return Perceiver(segmenter, table_height=table_height)
    outliner: Outliner = (
        Sam3Outliner(settings.segmenter_model, settings.device)
        if settings.segmenter == "sam3"
        else Sam2Outliner(
            Namer(settings.naming_model, settings.device), settings.segmenter_model, settings.device
        )
    )
    return OpenPerceiver(outliner, segmenter, table_height)
