"""Sessions and their runs, and the executive that ticks a run's tree against a backend."""

from robostream_bt.executive.core import Executive
from robostream_bt.executive.run import Run, RunSpec
from robostream_bt.executive.session import Session
from robostream_bt.executive.ticker import TICK_PERIOD, Host

__all__ = ["TICK_PERIOD", "Executive", "Host", "Run", "RunSpec", "Session"]
