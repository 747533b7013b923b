"""Adapters for the tests: the example with some methods replaced, and one with no physics at all."""

import shutil
from contextlib import closing
from pathlib import Path
from textwrap import dedent, indent

from robostream_bt.settings import Settings
from robostream_bt.tasks import find_task

EXAMPLE = Path(__file__).parents[2] / "examples" / "small_simulator.py"

_TOY = """\
SETUP = {"robot": "ur5e", "period": 0.05, "goal": "held(red cube)"}
STATE = {"joints": [-0.5, -2, 1.3, -0.9, -1.6, -2], "width": 0.08, "force": [0, 0, 0]}
steps = []
class Simulator:
    def reset(self, task, seed): return SETUP
    def state(self): return STATE
    def step(self, action, width): steps.append(action)
    def frame(self): return FRAME
    def success(self): return False
"""
PICTURE = """\
import numpy as np
FRAME = {"color": np.zeros((6, 8, 3), np.uint8), "depth": np.ones((6, 8))}
FRAME |= {"intrinsics": [9, 9, 3.5, 2.5], "camera_to_base": np.eye(4)}
"""


def toy(folder, changes="", name="toy.py"):
    """``changes`` begin on line 10."""
    (file := folder / name).write_text(_TOY + changes)
    return file


def like_the_example(folder, methods):
    shutil.copy(EXAMPLE, folder)
    head = "import mujoco, numpy as np, small_simulator\nclass Simulator(small_simulator.Simulator):\n"
    (file := folder / "changed.py").write_text(head + indent(dedent(methods), "    "))
    return file


def opened(file, **settings):
    return closing(find_task(str(file)).open(Settings(**settings)).backend)
