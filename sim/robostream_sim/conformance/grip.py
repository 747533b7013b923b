"""Checks of the gripper."""

from __future__ import annotations

from robostream_bt.geometry import Array
from robostream_sim.conformance.check import Check, expect, mm
from robostream_sim.conformance.rig import Rig
from robostream_sim.conformance.sight import misplacement, points

_WIDTH = 0.003  # m by which a width may be off
_ASIDE = (0.0, -0.08, 0.0)  # m from the red block's place to where it is set down
_LIFT = (0.0, 0.0, 0.08)
_LINE_SPEED = 0.1  # m/s


def width(rig: Rig) -> str:
    """move() sets the whole opening, and the gripper is moving until it is there."""
    widest, errors = rig.backend.robot.max_width, []
    for wanted in (widest, 0.4 * widest, widest):
        reached = rig.set_width(wanted)
        errors.append(abs(reached - wanted))
        found = f"asked for {mm(wanted)}, it said that it was at rest at {mm(reached)}"
        expect(errors[-1] <= _WIDTH, found, f"within {mm(_WIDTH)}")
    return f"within {mm(max(errors))}"


def empty_grasp(rig: Rig) -> str:
    """A grasp of nothing ends with the fingers together, and they open again."""
    widest = rig.backend.robot.max_width
    rig.set_width(widest)
    closed = rig.grasp()
    expect(closed <= _WIDTH, f"it ended {mm(closed)} apart", f"under {mm(_WIDTH)}")
    opened = rig.set_width(widest)
    expect(widest - opened <= _WIDTH, f"afterwards it opened to {mm(opened)}", mm(widest))
    return f"it ended {mm(closed)} apart"


def grasp(rig: Rig) -> str:
    """A grasp reports the block's width, carries it, and lets it go."""
    block, held = rig.block("red"), carry_aside(rig)
    aside = block.moved(block.pose.shifted(_ASIDE))
    rig.go_home()
    error = misplacement(points(rig.capture())[0], "carried red", aside)
    _carry(rig, aside.center, block.center)
    return f"it held {mm(held)}, and set the block down within {mm(error)}"


def carry_aside(rig: Rig) -> float:
    """Move the red block, and give the width at which it was held."""
    return _carry(rig, rig.block("red").center, rig.block("red").center + _ASIDE)


def _carry(rig: Rig, source: Array, target: Array) -> float:
    block, widest = rig.block("red"), rig.backend.robot.max_width
    start, end = (rig.pointing_down(x, y, block.height / 2) for x, y, _ in (source, target))
    rig.set_width(widest)
    rig.go(start.shifted(_LIFT))
    rig.go(start, _LINE_SPEED, touching="red")
    across = block.shape.size[1]
    wanted = f"the block's {mm(across)}, within {mm(_WIDTH)}"
    held = rig.grasp()
    expect(abs(held - across) <= _WIDTH, f"the fingers stopped {mm(held)} apart", wanted)
    for pose in (start.shifted(_LIFT), end.shifted(_LIFT), end.shifted((0, 0, 0.001))):
        rig.go(pose, _LINE_SPEED, touching="red")
        held = rig.backend.gripper.state().width
        expect(abs(held - across) <= _WIDTH, f"on the way the fingers were {mm(held)} apart", wanted)
    rig.set_width(widest)
    rig.go(end.shifted(_LIFT), _LINE_SPEED, touching="red")
    return held


CHECKS = (Check(width, moves=True), Check(empty_grasp, moves=True), Check(grasp, moves=True, scene=True))
