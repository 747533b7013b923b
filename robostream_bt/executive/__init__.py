"""Ticks a behavior tree against a backend until it ends."""

from robostream_bt.executive.core import Executive
from robostream_bt.executive.ticker import TICK_PERIOD, Host

__all__ = ["TICK_PERIOD", "Executive", "Host"]
