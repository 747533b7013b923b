"""Takes the hand along a line. It creeps where it may meet something: unseen, or only just cleared."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np

from robostream_bt.execution.mishap import Mishap
from robostream_bt.execution.path_watch import STRAIGHT_ROOM, in_the_way
from robostream_bt.execution.progress import Progress
from robostream_bt.geometry import Frame, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.unknown_space import CELL, UnknownSpace
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.perception.free_space import looked_into
from robostream_bt.perception.strange_surfaces import strange_surfaces
from robostream_bt.planning import Grip, Move
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.swept_volume import GRAZE, SPACING, hand_points, unknown_depths
from robostream_bt.robot import Outcome, Trajectory
from robostream_bt.runs.inbox import Waiting

_FEEL = 6.0  # N at which the arm stops in unknown space
_NARROW = 0.006  # m between the hand and an object, which the calibration may be off by
_EDGE = 0.005  # m around the height of its top at which they would meet
_LANDING = 0.009  # m above the end of a lowering within which a top is the support
_STEP = 0.002  # m between the poses of a line that are tested


def enter(progress: Progress, phase: Move, trajectory: Trajectory | None) -> Waiting[Outcome]:
    """As ``Progress.follow``, for a straight motion."""
    yield from progress.context.driver.settle()
    for camera in progress.context.further_cameras:
        if _entry(progress.here, phase) is not None:
            yield from _look(progress, phase, camera)
    entry, slow = _entry(progress.here, phase), min(phase.speed, progress.state.world.robot.creep)
    for start, end in _narrow_passes(progress, phase, entry):
        for pose, speed in ((start, phase.speed), (end, slow)):
            if math.dist(pose.position, progress.here.tool.position) > _STEP / 2:
                part = replace(phase, pose=pose, speed=speed, slack=0.0)
                if (outcome := (yield from progress.follow(part, None))) is not Outcome.ARRIVED:
                    return outcome
    if entry is None:
        return (yield from progress.follow(phase, trajectory))
    if math.dist(entry.position, progress.here.tool.position) > _STEP:
        outcome = yield from progress.follow(replace(phase, pose=entry, slack=0.0), None)
        if outcome is not Outcome.ARRIVED:
            return outcome
    limit = phase.contact_limit and (phase.contact_limit if progress.state.load else _FEEL)
    creep = replace(phase, speed=slow, contact_limit=limit)
    return (yield from progress.follow(creep, None, feeling=_FEEL))


def _line(state: PlanningState, phase: Move) -> list[Pose]:
    """Up to where it is expected to stop."""
    assert phase.pose is not None
    start, goal = state.tool.position, phase.pose
    count = math.ceil(math.dist(start, goal.position) / _STEP) + 1
    return [replace(goal, position=position) for position in np.linspace(start, goal.position, count)]


def _entry(state: PlanningState, phase: Move) -> Pose | None:
    """The last pose of the line before the hand or its load goes further into unknown space than it is."""
    poses, points = _line(state, phase), hand_points(state.world.robot, state.width, state.load)
    depths = unknown_depths(state.world, points, np.array([pose.matrix for pose in poses]))
    if depths.max() <= max(depths[0], GRAZE):
        return None
    return poses[max(int(np.argmax(depths > -_STEP)) - 1, 0)]


def _narrow_passes(progress: Progress, phase: Move, before: Pose | None) -> list[tuple[Pose, Pose]]:
    """The stretches in which the hand or its load could catch on a top edge that it only just clears."""
    state, poses = progress.here, _line(progress.here, replace(phase, pose=before or phase.pose))
    grip = next((it for it in progress.rest[:1] if isinstance(it, Grip)), None)
    world, hand = state.world, hand_points(state.world.robot, state.width, state.load)
    points = np.array([pose.apply(hand) for pose in poses])
    # What the load is to stand on, it is meant to meet.
    landing = (
        state.load.moved(phase.pose @ state.load.pose).bottom if state.load and phase.pose else -math.inf
    )
    lowest, sinking = (
        max(points[..., 2].min(), landing + _LANDING),
        poses[-1].position[2] < poses[0].position[2],
    )
    near = world.near(poses[-1].position, float(np.linalg.norm(hand, axis=1).max()))
    others = (it.solid for it in near if grip is None or it.id != grip.object)
    slow = np.zeros(len(poses), bool)
    for part in (part for solid in others for part in solid.parts if part.top > lowest):
        close = np.abs(points[..., 2] - part.top) < _EDGE + SPACING
        close[close] = signed_distance(part, points[close]) < _NARROW
        if (passing := close.any(axis=1)).any() and (not passing[0] or (sinking and state.load)):
            first = int(passing.argmax())
            slow[max(first - 1, 0) : first + round(2 * _EDGE / _STEP)] = True
    slow[-1] = False
    changes = np.flatnonzero(np.diff(slow, prepend=False))
    return [(poses[start], poses[end]) for start, end in changes.reshape(-1, 2)]


def _look(progress: Progress, phase: Move, camera: str) -> Waiting[None]:
    """Through a further camera, such as one on the wrist. Raises Mishap if the line is seen to be taken."""
    context, memory = progress.context, progress.memory
    frame, _ = yield from context.camera.take(camera)
    if frame.camera_to_base is None or memory.is_empty:
        return
    unknown, boxes = yield from context.inbox.call("guards", partial(_survey, progress.here, phase, frame))
    memory.set_unknown(unknown)
    progress.state = replace(progress.state, world=replace(progress.state.world, unknown=unknown))
    if boxes:
        memory.add_obstacles(Obstacle(f"what the camera '{camera}' has seen", box) for box in boxes)
        raise Mishap("blocked", f"could not {phase.label}: the camera '{camera}' shows something in the way")


def _survey(state: PlanningState, phase: Move, frame: Frame) -> tuple[UnknownSpace, list[Solid]]:
    world, parts = state.world, [*state.world.robot.hand(state.width), *filter(None, [state.load])]
    assert frame.camera_to_base is not None
    pose, solids = frame.camera_to_base.shifted(world.offset), [thing.solid for thing in world.placed]
    bodies = [[part.moved(tool @ part.pose) for part in parts] for tool in _line(state, phase)[::-2][::-1]]
    points = strange_surfaces(frame, pose, world.table_height, solids, bodies[0]).points
    points = points[world.unknown.depth(points) > -CELL]
    boxes = in_the_way(points, bodies, STRAIGHT_ROOM, world.table_height) if len(points) else []
    return looked_into(world.unknown, frame, pose, world.table_height, solids), boxes
