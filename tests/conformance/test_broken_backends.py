"""Each check fails on a backend that has the fault it is there for."""

import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.robot import Outcome
from robostream_sim.conformance import CHECKS, Suite, lifetime
from robostream_sim.embedded.backend import open_backend


def given(part, method, change):
    """A fault that passes what a method gives through ``change``."""

    def alter(backend):
        owner = getattr(backend, part) if part else backend
        real = getattr(owner, method)
        setattr(owner, method, lambda *arguments: change(real(*arguments)))

    return alter


def taken(part, method, change):
    """A fault that passes a method's arguments through ``change``."""

    def alter(backend):
        owner = getattr(backend, part) if part else backend
        real = getattr(owner, method)
        setattr(owner, method, lambda *arguments: real(*change(*arguments)))

    return alter


def field(part, method, name, change):
    return given(part, method, lambda value: replace(value, **{name: change(getattr(value, name))}))


def frames(name, change):
    return field("camera", "capture", name, change)


def along_the_ray(frame):
    return replace(frame, depth=frame.depth * np.linalg.norm(frame.intrinsics.rays, axis=2))


def says_stopped_but_goes_on(backend):
    lie = field("arm", "state", "outcome", lambda _: Outcome.STOPPED)
    backend.arm.stop = lambda: lie(backend)


def never_lets_go(backend):
    grasp = backend.gripper.grasp
    backend.gripper.grasp = lambda force: (grasp(force), setattr(backend.gripper, "move", lambda _: None))


def mirrored(image):
    return image[:, ::-1]


FAULTS = {
    "no arm": ("members", lambda backend: setattr(backend, "arm", object()), "lacks arm.state"),
    "a clock in milliseconds": ("clock", given("", "now", lambda now: 1000 * now), "by 500.000"),
    "degrees": ("feedback", field("arm", "state", "positions", np.degrees), "-125.0"),
    "a width in millimetres": ("feedback", field("gripper", "state", "width", lambda w: 1e3 * w), "is 80"),
    "a lost result": ("result", given("", "annotate", lambda _: {}), "dropped format"),
    "NaN for holes": ("frame", frames("depth", lambda d: np.where(d > 0, d, np.nan)), "NaN"),
    "a negative focal length": ("frame", frames("intrinsics", lambda i: replace(i, fx=-i.fx)), "fx is -525"),
    "a left-handed camera": (
        "frame",
        frames("camera_to_base", lambda pose: Pose(pose.position, pose.rotation * (1, -1, 1))),
        "axes",
    ),
    "an old frame": ("fresh-frame", frames("time", lambda time: time - 0.1), "-0.100 s"),
    "depth in millimetres": ("depth-units", frames("depth", lambda depth: depth * 1000), "median is 89"),
    "depth along the ray": ("table", given("camera", "capture", along_the_ray), "at table height"),
    "an inverted calibration": ("table", frames("camera_to_base", Pose.inverse), "work area"),
    "a mirrored picture": ("deprojection", frames("depth", mirrored), "block's top"),
    "a calibration 2 cm off": (
        "deprojection",
        frames("camera_to_base", lambda pose: pose.shifted((0, 0.02, 0))),
        "from its place",
    ),
    "BGR": ("colour", frames("color", lambda color: color[..., ::-1]), "0% of it is red"),
    "colour that is not over the depth": ("colour", frames("color", np.flipud), "of it is"),
    "an arm that falls short": (
        "reach",
        taken("arm", "execute", lambda path: [replace(path, positions=path.positions + 0.01)]),
        "from the pose",
    ),
    "an arm that hurries": ("reach", taken("arm", "execute", lambda path: [path.slowed(1.7)]), "a third"),
    "a turned base": (
        "hand-eye",
        frames("camera_to_base", lambda pose: Pose.at((0, 0, 0), yaw=0.1) @ pose),
        "around the hand",
    ),
    "a stop that does nothing": ("halt", lambda b: setattr(b.arm, "stop", lambda: None), "arrived after"),
    "a stop that is only said": ("halt", says_stopped_but_goes_on, "after it said stopped"),
    "a hair trigger": ("free-motion", taken("arm", "execute", lambda t, n: (t, n and 1e-6)), "contact with"),
    "no contact limit": ("contact", taken("arm", "execute", lambda path, _: [path]), "the top"),
    "one finger's travel": ("width", taken("gripper", "move", lambda width: [2 * width]), "asked for 32.0"),
    "no grasp": ("empty-grasp", lambda b: setattr(b.gripper, "grasp", lambda _: None), "80.0 mm apart"),
    "a gripper that never rests": ("width", field("gripper", "state", "moving", lambda _: True), "is moving"),
    "a weak grasp": ("grasp", taken("gripper", "grasp", lambda _: [0.05]), "mm apart"),
    "a grasp that never lets go": ("grasp", never_lets_go, "red block's top"),
    "an exception": ("table", given("camera", "capture", lambda _: 1 / 0), "ZeroDivisionError"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_its_check_with_what_was_measured(altered, fault):
    name, alter, words = FAULTS[fault]
    with altered(alter) as suite:
        verdict = suite.run(name)
    assert verdict.status == "failed"
    assert words in f"{verdict.measured}; {verdict.wanted}"


def test_every_check_has_a_fault_that_fails_it():
    assert {name for name, _, _ in FAULTS.values()} | {"reset", "resume", "close"} == set(CHECKS)


def test_a_world_that_outlasts_close_fails_reset():
    kept = []

    def reconnect(options):
        kept[:] = kept or [open_backend(options)]
        return kept[0]

    with Suite(reconnect) as suite, pytest.raises(AssertionError, match="from where it did"):
        suite.require("reset")


def test_a_new_world_for_a_resumed_run_fails_resume():
    with Suite(lambda options: open_backend(replace(options, resume=False))) as suite:
        assert suite.run("resume").measured == "it opened a new world"


def test_a_thread_and_a_process_that_are_left_fail_close(altered, monkeypatch):
    monkeypatch.setattr(lifetime, "_LINGER", 0)
    done, children = threading.Event(), []

    def leak(_):
        threading.Thread(target=done.wait, name="poller").start()
        children.append(subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE))

    try:
        with altered(leak) as suite:
            assert suite.run("close").measured == f"it left process {children[-1].pid}, the thread poller"
    finally:
        done.set()
        for child in children:
            child.communicate(b"\n")


def test_a_simulator_is_opened_anew_after_a_failure(altered):
    faults = [FAULTS["BGR"][1], lambda _: None]
    with altered(lambda backend: faults.pop(0)(backend)) as suite:
        assert [suite.run("colour").status for _ in range(2)] == ["failed", "passed"]
