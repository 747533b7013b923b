"""The scene whose measurements the checks know."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from robostream_bt.geometry import Solid
from robostream_sim.scene import load_scene

SCENE = Path(__file__).with_name("scene.yaml")


@cache
def blocks() -> dict[str, Solid]:
    """By name, which is also the colour, on a table at z = 0."""
    return {item.name: item.solid for item in load_scene(SCENE).objects}
