import sys
from contextlib import closing
from pathlib import Path

import pytest

from robostream_skills.motion.moveit import MoveItMotion
from worlds import PANDA

STAND_IN = Path(__file__).parent / "stand_in"


@pytest.fixture(scope="module")
def stand_in():
    """Puts it on this process's path, and so on that of MoveIt's process, and leaves no trace of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(STAND_IN)
        yield
    ours = {path.stem for path in STAND_IN.iterdir()} | {"robostream_skills.motion.moveit.messages"}
    ours |= {f"robostream_skills.motion.moveit.{name}" for name in ("planner", "reasons", "scene")}
    for name in [name for name in sys.modules if name in ours or name.partition(".")[0] in ours]:
        del sys.modules[name]


@pytest.fixture
def fault(tmp_path, monkeypatch):
    """A file that tells the stand-in how to fail."""
    monkeypatch.setenv("STAND_IN_FAULT", str(tmp_path / "fault"))
    return tmp_path / "fault"


@pytest.fixture
def motion(stand_in, fault):
    with closing(MoveItMotion(PANDA)) as motion:
        yield motion


@pytest.fixture
def in_process(stand_in, tmp_path):
    """Makes the planner without a process around it, from the text of a user's file."""
    from robostream_skills.motion.moveit.configuration import configure
    from robostream_skills.motion.moveit.planner import Planner

    def make(text="", robot=PANDA):
        (tmp_path / "moveit.yaml").write_text(f"format: 1\n{text}")
        return Planner(robot, configure(robot, tmp_path / "moveit.yaml"))

    return make
