"""Carries out the phases of the fingers, and tells memory what they did."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.execution.driver import DriverError
from robostream_bt.execution.progress import Mishap, Progress
from robostream_bt.memory import Touch
from robostream_bt.planning import Grip, Move, Open
from robostream_bt.runs.inbox import Waiting

#: How much further (m) the fingers may close before the object between them counts as lost.
SLIP = 0.004
_POSE_ANGLE = math.radians(3)  # by which the tool may be turned from its place as the fingers close or open
_LOOSE = 0.0006  # m wider than an object at which the fingers no longer grip it, yet stop it rolling
_SAME_WIDTH = 0.002  # m
_CENTRED, _YIELDS = 0.0003, 3  # m that a handle may drag the arm aside, and how often the arm gives way


def grip(progress: Progress, phase: Grip) -> Waiting[None]:
    context, name = progress.context, progress.stance.world.name(phase.object)
    _confirm_pose(progress, phase)
    width = yield from context.driver.close_fingers(phase.label, context.settings.grip_force)
    if abs(width - phase.width) > context.settings.grip_tolerance:
        yield from context.driver.set_width("open the fingers again", progress.stance.width)
        found = (
            "nothing" if width < progress.stance.world.robot.min_width + SLIP else f"{width * 1000:.0f} mm"
        )
        raise Mishap("missed", f"the fingers closed on {found}, not on {name} ({phase.width * 1000:.0f} mm)")
    opening, progress.stance = progress.stance.width, progress.here.after(phase)
    if phase.carries:
        assert progress.stance.world.grip is not None
        context.gripped(phase.object, progress.stance.world.grip, progress.here.tool)
    else:
        context.touches(Touch(phase.object, opening))
        yield from _give_way(progress, phase)
        context.driver.grip_width, progress.took_handle = context.inbox.gripper.width, True
        context.took_charge(progress.here.tool)


def open_fingers(progress: Progress, phase: Open) -> Waiting[None]:
    context, holding = progress.context, progress.stance.world.held is not None
    if holding:
        _confirm_pose(progress, phase)
    elif context.driver.maybe_loaded and not progress.on_handle:
        yield from _confirm_empty(context)
    if _opens_on_the_way(progress, phase):
        progress.opening, progress.stance = phase, progress.here.after(phase)
        return
    try:
        if holding and phase.steadying:
            yield from context.driver.set_width("loosen the fingers", context.inbox.gripper.width + _LOOSE)
            until = context.inbox.clock() + phase.steadying
            while context.inbox.clock() < until:
                yield
        yield from context.driver.set_width(phase.label, phase.width)
    finally:
        # Once the fingers have been told to open, the object is let go, even if the step is halted.
        if context.driver.grip_width is None and context.memory.world.held is not None:
            context.released(progress.here.tool)
    if progress.on_handle:
        context.touches(None)
        if progress.took_handle:
            context.let_go(progress.here.tool)
    progress.stance = progress.here.after(phase)


def _opens_on_the_way(progress: Progress, phase: Open) -> bool:
    """Empty fingers may part during a free motion, as that was planned with them apart."""
    empty = progress.stance.world.held is None
    return (
        progress.free_move is not None
        and empty
        and phase.width >= progress.context.inbox.gripper.width - _SAME_WIDTH
    )


def _give_way(progress: Progress, phase: Grip) -> Waiting[None]:
    """A handle cannot come to the middle of the fingers, so they drag the arm. Go where it is dragged."""
    for _ in range(_YIELDS):
        if progress.aim is None or progress.aim.pose is None:
            return
        aim, closing = progress.aim.pose.shifted(progress.aside), progress.aim.pose.rotation[:, 1]
        drag = closing * float((progress.here.tool.position - aim.position) @ closing)
        if np.linalg.norm(drag) < _CENTRED:
            return
        progress.aside = progress.aside + drag
        own = frozenset({phase.object})
        yield from progress.follow(Move("centre the hand", aim.shifted(drag), True, touching=own), None)
        yield from progress.context.driver.close_fingers(phase.label, progress.context.settings.grip_force)


def _confirm_pose(progress: Progress, phase: Grip | Open) -> None:
    """The fingers take hold and let go only where the arm is measured to be in place."""
    if progress.aim is None or progress.aim.pose is None:
        return
    distance, angle = progress.shortfall(progress.aim), progress.here.tool.angle_to(progress.aim.pose)
    if distance > progress.context.settings.pose_tolerance + progress.aim.slack or angle > _POSE_ANGLE:
        off = f"{distance * 1000:.0f} mm and {math.degrees(angle):.0f}°"
        raise Mishap("fault", f"the arm is {off} from where it should {phase.label}")


def feel_for_load(context: Context) -> Waiting[float | None]:
    """The width of what partly closed fingers hold, if an earlier run left it there or it half slipped."""
    robot = context.backend.robot
    if not robot.min_width + SLIP < context.inbox.gripper.width < robot.max_width - SLIP / 2:
        return None
    width = yield from context.driver.close_fingers("feel for a load", context.settings.grip_force)
    return width if width > robot.min_width + SLIP else None


def _confirm_empty(context: Context) -> Waiting[None]:
    if (width := (yield from feel_for_load(context))) is not None:
        cause = f"the gripper holds something {width * 1000:.0f} mm wide that it should not"
        raise DriverError(f"{cause}; take it out, or resume the run that picked it up")
