"""The bridge, with adapters of a few lines in our own Python."""

import os
import select
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from robostream_bt.errors import ComponentError
from robostream_sim.bridge.process import SimulatorProcess

PARENT = """
import os, pathlib, sys
from robostream_sim.bridge.process import SimulatorProcess
process = SimulatorProcess("it", 600)
process.start([sys.executable], pathlib.Path(sys.argv[1]), os.environ)
process.call("anything")
"""


def started(folder, source, patience=60.0):
    (adapter := folder / "adapter.py").write_text(source)
    process = SimulatorProcess("toy", patience, "Install it")
    process.start([sys.executable], adapter, os.environ)
    return closing(process)


def with_method(body):
    return f"import datetime, os\nclass Simulator:\n    def do(self, value=None):\n        {body}\n"


def test_arrays_and_numpys_numbers_cross_both_ways(tmp_path):
    sent = np.arange(6, dtype=np.float32).reshape(2, 3)[::-1]
    with started(tmp_path, with_method("return {'twice': value * 2, 'top': value.max()}")) as process:
        answer = process.call("do", value=sent)
    assert answer["twice"].dtype == np.float32
    assert (answer["twice"].tolist(), answer["top"]) == ((sent * 2).tolist(), 5.0)


def test_what_the_simulator_prints_does_not_reach_the_answers(tmp_path):
    with started(tmp_path, with_method("print('chatter'); return 7")) as process:
        assert [process.call("do"), process.call("do")] == [7, 7]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (with_method("return 1 / 0"), r"toy raised ZeroDivisionError: .*adapter\.py:4\)"),
        (
            "\nimport nothing_of_the_kind",
            r"cannot be loaded: ModuleNotFoundError.*adapter\.py:2\)\. Install it",
        ),
        ("def (:", r"SyntaxError.*adapter\.py:1\)"),
        (with_method("return datetime.date.today()"), "no usable answer to 'do': it gave a datetime.date"),
        (with_method("print('oh', flush=True); os.abort()"), "crashed: Aborted.*last words: oh"),
    ],
)
def test_a_fault_is_named_and_every_later_call_repeats_it(tmp_path, source, message):
    with started(tmp_path, source) as process:
        for _ in range(2):
            with pytest.raises(ComponentError, match=message):
                process.call("do")
        assert not process.folder.exists()


def test_a_hang_ends_the_process(tmp_path):
    with started(tmp_path, "import signal; signal.pause()", patience=0.3) as process:
        with pytest.raises(ComponentError, match=r"no answer for 0\.3 s"):
            process.call("do")
        with pytest.raises(ProcessLookupError):
            os.kill(process.pid, 0)


def test_a_hung_process_does_not_outlive_a_killed_executive(tmp_path):
    os.mkfifo(hung := tmp_path / "hung")
    source = f"import ctypes; pipe = open({str(hung)!r}, 'w'); ctypes.PyDLL(None).pause()"
    (adapter := tmp_path / "adapter.py").write_text(source)
    # The pipe opens when the adapter has opened it, and ends when the adapter does.
    with subprocess.Popen([sys.executable, "-c", PARENT, adapter]) as parent, hung.open() as pipe:
        parent.kill()
        assert select.select([pipe], [], [], 60)[0]
