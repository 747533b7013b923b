"""Holds a backend to the contract in ``robostream_bt.robot.protocols``. See docs/reference/python.md."""

from robostream_sim.conformance.known import SCENE
from robostream_sim.conformance.suite import CHECKS, Suite, Verdict

__all__ = ["CHECKS", "SCENE", "Suite", "Verdict"]
