"""Checks of the arm. All but ``contact`` keep the tool 0.2 m or more above the table."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.executive.ticker import TICK_PERIOD
from robostream_bt.robot import Outcome
from robostream_sim.conformance.check import Check, expect, mm
from robostream_sim.conformance.rig import Rig, described
from robostream_sim.conformance.sight import points

LEFT, RIGHT = (0.45, 0.15, 0.22), (0.45, -0.15, 0.22)  # m: x, y, and the height above the table
_ARRIVAL = 0.002  # m
_ARRIVAL_TURN = math.radians(1)
_OFF_PATH = 0.05  # rad from the nearest sample of the trajectory
_BRAKING = 1.0  # s from stop() to rest
_CREEP = 0.002  # rad that an arm at rest may move in half a second
_BESIDE_HAND = 0.012  # m by which a seen point may lie outside the model's shapes
_FEWEST = 50  # points on the hand
_CONTACT_LIMIT = 10.0  # N
_PRESS = 0.01  # m below the block's top at which the pressing motion would end
_PRESS_SPEED = 0.02  # m/s
_AT_SURFACE = 0.005  # m


def reach(rig: Rig) -> str:
    """The arm follows a trajectory in its time, and arrives at the pose."""
    rig.go_home()
    arm, goal = rig.backend.arm, rig.pointing_down(*LEFT).turned(0.4)
    trajectory = rig.plan(goal)
    arm.execute(trajectory)
    state = arm.state()
    expect(state.outcome is Outcome.MOVING, f"as execute() returns, the arm is {described(state)}", "moving")
    rig.pass_time(trajectory.duration / 3)
    positions = arm.state().positions
    gaps = np.abs(trajectory.positions - positions).max(axis=1)
    expect(gaps.min() < _OFF_PATH, f"it is {gaps.min():.2f} rad off its path", f"under {_OFF_PATH}")
    # Only in lockstep is it known how much time has passed.
    expect(
        not rig.backend.lockstep or trajectory.times[gaps.argmin()] < trajectory.duration / 2,
        f"after a third of its time it is where it should be after {trajectory.times[gaps.argmin()]:.2f} s",
        f"no faster than the trajectory, which takes {trajectory.duration:.2f} s",
    )
    state = rig.rest(trajectory.duration)
    expect(state.outcome is Outcome.ARRIVED, f"the motion ended as {described(state)}", "arrived")
    error, turn = math.dist(rig.tool().position, goal.position), rig.tool().angle_to(goal)
    return expect(
        error <= _ARRIVAL and turn <= _ARRIVAL_TURN,
        f"{mm(error)} and {math.degrees(turn):.2f}° from the pose",
        f"within {mm(_ARRIVAL)} and 1°",
    )


def hand_eye(rig: Rig) -> str:
    """The camera sees the hand where the joints put it."""
    counts = []
    for spot in (LEFT, RIGHT):
        rig.go(rig.pointing_down(*spot))
        cloud = rig.tool().local(points(rig.capture())[0])
        on_hand = np.zeros(len(cloud), bool)
        for part in rig.backend.robot.hand(rig.backend.gripper.state().width):
            on_hand |= np.all(
                np.abs(part.pose.local(cloud)) < np.divide(part.shape.size, 2) + _BESIDE_HAND, 1
            )
        # Whatever is level with the hand and near it can only be the hand.
        around = (np.hypot(*cloud[:, :2].T) < 0.15) & (np.abs(cloud[:, 2] + 0.04) < 0.07)
        share = np.sum(on_hand & around) / max(around.sum(), _FEWEST)
        found = f"with the tool at {list(spot)}, {share:.0%} of the points around the hand are on it"
        expect(share >= 0.9, found, "90%; check camera_to_base, and the joints' order and signs")
        counts.append(share)
    return f"{min(counts):.0%} of the points around it are on it"


def halt(rig: Rig) -> str:
    """stop() from another thread brings the arm to rest, and the next motion runs."""
    rig.go(rig.pointing_down(*RIGHT))
    backend, goal = rig.backend, rig.pointing_down(*LEFT)
    trajectory = rig.plan(goal, speed=0.1)
    began = backend.now()
    backend.arm.execute(trajectory)
    for _ in range(round(trajectory.duration / 3 / TICK_PERIOD)):
        if backend.now() - began < trajectory.duration / 3:
            backend.advance(TICK_PERIOD)
    rig.in_thread(backend.arm.stop)
    asked, where = backend.now(), rig.tool().position
    state = rig.rest(trajectory.duration)
    took, travel = backend.now() - asked, math.dist(where, rig.tool().position)
    measured = f"{described(state)} after {took:.2f} s and {mm(travel)}"
    expect(state.outcome is Outcome.STOPPED and took <= _BRAKING, measured, f"stopped within {_BRAKING:g} s")
    rig.pass_time(0.5)
    creep = np.abs(backend.arm.state().positions - state.positions).max()
    expect(creep <= _CREEP, f"it moved {creep:.3f} rad after it said stopped", "moving until it is at rest")
    backend.arm.stop()  # as at the end of every run; it must not stop the next motion
    rig.pass_time(0.2)
    rig.go(goal)
    return measured


def free_motion(rig: Rig) -> str:
    """A contact limit does not stop an arm that touches nothing."""
    rig.go(rig.pointing_down(*LEFT).shifted((0, 0, 0.04)))
    state = rig.follow(rig.plan(rig.pointing_down(*LEFT), speed=0.05), _CONTACT_LIMIT)
    return expect(
        state.outcome is Outcome.ARRIVED, f"{described(state)} with {_CONTACT_LIMIT:g} N", "arrived"
    )


def contact(rig: Rig) -> str:
    """Closed fingers that press on a block stop at its top, and the arm says contact."""
    block = rig.block("blue")
    rig.set_width(0.0)
    fingertip = max(float(part.vertices[:, 2].max()) for part in rig.backend.robot.hand(0.0))
    touching = rig.pointing_down(block.center[0], block.center[1], block.height + fingertip)
    rig.go(touching.shifted((0, 0, 0.03)))
    pressing = rig.plan(touching.shifted((0, 0, -_PRESS)), _PRESS_SPEED, touching="blue")
    state = rig.follow(pressing, _CONTACT_LIMIT)
    height = rig.tool().position[2] - touching.position[2]
    measured = f"{described(state)}, {mm(abs(height))} {'above' if height > 0 else 'below'} the top"
    wanted = f"contact, within {mm(_AT_SURFACE)} of the top"
    expect(state.outcome is Outcome.CONTACT and abs(height) <= _AT_SURFACE, measured, wanted)
    rig.go(touching.shifted((0, 0, 0.1)), speed=0.1, touching="blue")
    return measured


CHECKS = (
    Check(reach, moves=True),
    Check(hand_eye, moves=True),
    Check(halt, moves=True),
    Check(free_motion, moves=True),
    Check(contact, moves=True, scene=True),
)
