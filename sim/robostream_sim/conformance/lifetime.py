"""Checks of opening and closing."""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from robostream_bt.errors import InputError
from robostream_sim.conformance.check import Breach, Check, expect, mm
from robostream_sim.conformance.grip import carry_aside
from robostream_sim.conformance.known import blocks
from robostream_sim.conformance.rig import Rig
from robostream_sim.conformance.sight import misplacement, points

_SAME_POSTURE = 0.01  # rad
_SAME_WIDTH = 0.002  # m
_LINGER = 3.0  # s that a thread or process may take to end after close()


def reset(rig: Rig) -> str:
    """Opened again after a block was moved, it has the first scene and posture."""
    rig.close()
    posture, width = rig.backend.arm.state().positions.copy(), rig.backend.gripper.state().width
    carry_aside(rig)
    rig.set_width(0.0)
    rig.close()
    turned = np.abs(rig.backend.arm.state().positions - posture).max()
    expect(turned <= _SAME_POSTURE, f"a joint starts {turned:.2f} rad from where it did", "the same posture")
    now = rig.backend.gripper.state().width
    expect(abs(now - width) <= _SAME_WIDTH, f"the fingers start {mm(now)} apart", mm(width))
    cloud = points(rig.capture())[0]
    return f"within {mm(max(misplacement(cloud, name, rig.block(name)) for name in blocks()))}"


def resume(rig: Rig) -> str:
    """Asked to resume a world that it never kept, it raises InputError."""
    rig.close()
    with TemporaryDirectory() as empty:
        try:
            rig.opener(replace(rig.options, directory=Path(empty), resume=True)).close()
        except InputError:
            return "it refuses"
    raise Breach("it opened a new world", "InputError, so that a run is not carried on in another world")


def close(rig: Rig) -> str:
    """close() leaves no thread and no process behind."""
    rig.close()
    threads, processes = set(threading.enumerate()), _descendants()
    rig.capture()
    threads, processes = set(threading.enumerate()) - threads, _descendants() - processes
    rig.close()
    deadline = time.monotonic() + _LINGER
    while True:
        left = [f"the thread {thread.name}" for thread in threads if thread.is_alive()]
        left += [f"process {number}" for number in processes & _parents().keys()]
        if not left or time.monotonic() > deadline:
            break
        time.sleep(0.05)
    expect(not left, f"it left {', '.join(sorted(left))}", "all that it started has ended")
    return f"threads: {len(threads)}, processes: {len(processes)}, all ended"


def _parents() -> dict[int, int]:
    """Each living process's parent, where there is a /proc to tell."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, *_ = path.read_bytes().rpartition(b")")[2].split()
            if state != b"Z":
                parents[int(path.parent.name)] = int(parent)
    return parents


def _descendants() -> set[int]:
    parents, family = _parents(), [os.getpid()]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return set(family[1:])


CHECKS = (Check(reset, moves=True, simulated=True), Check(resume, simulated=True), Check(close))
