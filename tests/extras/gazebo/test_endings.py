"""However a run ends, it says why and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

ROBOSTREAM = Path(sys.executable).with_name("robostream")
DEADLINE = 120.0


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Run:
    """A run whose arm is about to move. Its processes are known by their temporary folder."""

    def __init__(self, folder):
        self.temporary, journal = folder / "temporary", folder / "run" / "journal.jsonl"
        self.temporary.mkdir()
        (folder / "gazebo.yaml").write_text("patience: 10\n")
        command = [ROBOSTREAM, "run", "tower-three", "--backend", "gazebo", "--json", "--out", journal.parent]
        self.process = subprocess.Popen(
            [*command, "--backend-config", folder / "gazebo.yaml"],
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(self.temporary), "GZ_PARTITION": "the-users-own"},
        )
        wait_for(
            lambda: (
                self.process.poll() is not None or (journal.exists() and '"intent"' in journal.read_text())
            )
        )
        (self.server,) = (pid for pid in self.processes() if b"adapter.py" in read(pid, "cmdline"))

    def processes(self):
        mark = f"TMPDIR={self.temporary}\0".encode()
        return [int(path.name) for path in Path("/proc").glob("[0-9]*") if mark in read(path.name, "environ")]

    def result(self):
        output, _ = self.process.communicate(timeout=DEADLINE)
        return self.process.returncode, json.loads(output)

    def left_behind(self):
        return [*self.processes(), *self.temporary.iterdir()]


def read(pid, name):
    with suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_bytes()
    return b""


@pytest.fixture
def run(tmp_path):
    started = Run(tmp_path)
    yield started
    for pid in started.processes():
        os.kill(pid, signal.SIGKILL)
    started.process.wait()


def test_a_crashed_server_is_exit_3_with_the_signal(run):
    os.kill(run.server, signal.SIGSEGV)
    status, result = run.result()
    assert (status, result["status"]) == (3, "failure")
    assert "the Gazebo server crashed: Segmentation fault" in result["reason"]
    assert not run.left_behind()


def test_a_hung_server_is_exit_3_and_is_killed(run):
    os.kill(run.server, signal.SIGSTOP)
    status, result = run.result()
    assert status == 3
    assert "the Gazebo server hung: it gave no answer for 10 s" in result["reason"]
    assert not run.left_behind()


def test_killing_the_executive_ends_even_a_hung_server(run):
    assert b"GZ_PARTITION=robostream-" in read(run.server, "environ")
    os.kill(run.server, signal.SIGSTOP)
    run.process.kill()
    wait_for(lambda: not run.left_behind())
