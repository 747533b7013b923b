"""The tests plan with MoveIt where it is installed, and else with the stand-in, as with STAND_IN=1."""

import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from robostream_bt.errors import RobostreamError
from robostream_bt.robot import MotionError
from robostream_bt.ros.packages import is_installed
from robostream_skills.motion.moveit import MoveItMotion
from worlds import PANDA

STAND_IN = Path(__file__).parent / "stand_in"
REAL = is_installed("moveit") and not os.environ.get("STAND_IN")
_IMPORTING_ROS = ("backdrop", "graph", "messages", "planner", "reasons", "scene")
_DOMAIN = 77  # and up, one for each of xdist's workers


def pytest_terminal_summary(terminalreporter):
    from importlib.util import find_spec

    used = f"real MoveIt, in {Path(find_spec('moveit').origin).parent}" if REAL else "the stand-in for MoveIt"
    terminalreporter.write_line(f"tests/moveit planned with {used}")


@pytest.fixture(scope="module")
def moveit():
    """Whether it is the real one. If not, the stand-in is on the path, and leaves no trace afterwards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        patch.delenv("ROS_STATIC_PEERS", raising=False)
        patch.setenv(
            "ROS_DOMAIN_ID", str(_DOMAIN + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 20)
        )
        if not REAL:
            patch.syspath_prepend(STAND_IN)
        yield REAL
    if not REAL:
        ours = {path.stem for path in STAND_IN.iterdir()}
        ours |= {f"robostream_skills.motion.moveit.{name}" for name in _IMPORTING_ROS}
        for name in [name for name in sys.modules if name in ours or name.partition(".")[0] in ours]:
            del sys.modules[name]


@pytest.fixture
def real_moveit(moveit):
    if not moveit:
        pytest.skip("only real MoveIt can show this; tests/moveit planned with the stand-in")


@pytest.fixture
def fault(moveit, tmp_path, monkeypatch):
    """A file that tells the stand-in how to fail. It takes the place of a real MoveIt too."""
    monkeypatch.syspath_prepend(STAND_IN)
    monkeypatch.setenv("STAND_IN_FAULT", str(tmp_path / "fault"))
    return tmp_path / "fault"


@pytest.fixture
def motion(fault):
    with closing(MoveItMotion(PANDA, move_group=False)) as motion:
        yield motion


class NoProcess:
    """Answers as MoveIt's process does, a second sooner. Real MoveIt can start only once in a process."""

    planner = None

    def ask(self, question, seconds):
        from robostream_skills.motion.moveit.planner import Planner

        try:
            if self.planner:
                return self.planner.plan(*question)
            self.planner = Planner(question)
        except RobostreamError as error:
            return str(error) if isinstance(error, MotionError) else error
        return None

    def errors(self):
        return []

    def close(self):
        self.planner = None

    kill = close


@pytest.fixture
def planner_for(moveit, tmp_path, monkeypatch):
    """Makes the planner from the text of a user's file."""
    if not moveit:
        monkeypatch.setattr("robostream_skills.motion.moveit.motion.Process", NoProcess)
    with ExitStack() as planners:

        def make(text="", robot=PANDA, move_group=False):
            (tmp_path / "moveit.yaml").write_text(f"format: 1\n{text}")
            motion = MoveItMotion(robot, tmp_path / "moveit.yaml", move_group=move_group)
            return planners.enter_context(closing(motion))

        yield make
