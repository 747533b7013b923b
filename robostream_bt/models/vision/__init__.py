"""Perception with learned models."""

from __future__ import annotations

from robostream_bt.perception import Perceiver
from robostream_bt.settings import Settings


def open_perceiver(settings: Settings, table_height: float | None) -> Perceiver:
    """The perceiver with the segmenter that the settings name."""
    return Perceiver(table_height=table_height)
