"""Checks of what a backend has and says before anything moves."""

from __future__ import annotations

import json
import time
from operator import attrgetter

import numpy as np

from robostream_bt.executive.ticker import TICK_PERIOD
from robostream_bt.robot import Arm, Backend, Camera, Gripper, Outcome
from robostream_bt.runs.result import Result
from robostream_sim.conformance.check import Check, expect, mm
from robostream_sim.conformance.rig import Rig, described

_SPAN = 0.5  # s that are let pass
_EXACT = 0.002  # s by which a simulator's clock may round
_LATE = 0.5  # s by which a robot's clock or feedback may lag
_SLACK = 0.02  # rad by which a joint may read beyond its limit


def members(rig: Rig) -> str:
    """It has every member of Backend, Camera, Arm and Gripper."""
    parts = {"": Backend, "camera.": Camera, "arm.": Arm, "gripper.": Gripper}
    wanted = [part + name for part, kind in parts.items() for name in vars(kind) if not name.startswith("_")]
    missing = [name for name in wanted if not _has(rig.backend, name)]
    expect(not missing, f"it lacks {', '.join(missing)}", "all that robostream_bt.robot.protocols declares")
    return f"all {len(wanted)}"


def clock(rig: Rig) -> str:
    """advance() lets that many seconds pass, and in lockstep nothing else does."""
    backend = rig.backend
    start, wall = backend.now(), time.monotonic()
    rig.pass_time(_SPAN)
    passed, waited = backend.now() - start, time.monotonic() - wall
    measured = f"advancing {_SPAN} s moved now() by {passed:.3f}"
    if not backend.lockstep:
        return expect(_SPAN / 2 <= passed <= max(waited, _SPAN) + _LATE, measured, f"about {_SPAN}")
    expect(abs(passed - _SPAN) <= _EXACT, measured, str(_SPAN))
    rig.capture()
    time.sleep(TICK_PERIOD)
    drift = backend.now() - start - passed
    expect(drift == 0, f"now() moved by {drift:.3f} s without advance()", "0, as lockstep is true")
    return measured


def feedback(rig: Rig) -> str:
    """The arm reports radians and the gripper metres, on the backend's clock."""
    backend, robot = rig.backend, rig.backend.robot
    before = backend.now()
    arm, width = backend.arm.state(), backend.gripper.state().width
    shape = np.shape(arm.positions)
    expect(shape == robot.home.shape, f"positions have the shape {shape}", f"{robot.home.shape}: the arm's")
    expect(
        np.all((arm.positions >= robot.lower - _SLACK) & (arm.positions <= robot.upper + _SLACK)),
        f"the joints are at {np.round(arm.positions, 2).tolist()}",
        "radians within the robot's limits, from the base outwards",
    )
    expect(arm.outcome not in (Outcome.MOVING, Outcome.FAULT), f"the idle arm is {described(arm)}", "at rest")
    expect(
        before - _LATE <= arm.time <= backend.now() + _LATE,
        f"the arm's state is stamped {arm.time:.3f} when now() is {before:.3f}",
        "the same clock",
    )
    widest = robot.max_width
    expect(0 <= width <= 1.05 * widest, f"the gripper's width is {width:g}", f"metres, from 0 to {widest:g}")
    return f"{len(arm.positions)} joints, fingers {mm(width)} apart"


def result(rig: Rig) -> str:
    """annotate() keeps a run's result, and adds only what JSON can hold."""
    backend, plain = rig.backend, Result().to_json()
    backend.step_started(1)
    backend.step_finished(1)
    annotated = backend.annotate(dict(plain))
    lost = [key for key in plain if key not in annotated or annotated[key] != plain[key]]
    expect(not lost, f"it changed or dropped {', '.join(lost)}", "the result as it was given, and more")
    json.dumps(annotated)
    return f"it adds {', '.join(key for key in annotated if key not in plain) or 'nothing'}"


def _has(backend: Backend, name: str) -> bool:
    try:
        attrgetter(name)(backend)
    except AttributeError:
        return False
    return True


CHECKS = (Check(members), Check(clock), Check(feedback), Check(result))
