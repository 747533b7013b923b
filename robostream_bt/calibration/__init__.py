"""Finds a camera's pose from the arm's own motions, with no marker and no prior pose."""

from pathlib import Path

from robostream_bt.calibration.nodes import Survey
from robostream_bt.calibration.solver import Calibration

CLEAR_TABLE = Path(__file__).with_name("clear-table.yaml")

__all__ = ["CLEAR_TABLE", "Calibration", "Survey"]
