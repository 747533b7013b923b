"""Tests a tree against a described scene, with no physics and no device. See docs/reference/python.md."""

from robostream_sim.testing.scripted_devices import Moment
from robostream_sim.testing.trial import Trial, try_tree

__all__ = ["Moment", "Trial", "try_tree"]
