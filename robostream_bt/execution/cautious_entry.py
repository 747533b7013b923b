"""Takes the hand along a line. It creeps where it may meet something: unseen, or only just cleared."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np

from robostream_bt.execution.mishap import Mishap
from robostream_bt.execution.narrow_passes import narrow_passes
from robostream_bt.execution.path_watch import CLOSE_ROOM, in_the_way
from robostream_bt.execution.progress import Progress
from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.unknown_space import CELL, UnknownSpace
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.perception.free_space import looked_into
from robostream_bt.perception.protrusions import Glance
from robostream_bt.perception.strange_surfaces import strange_surfaces
from robostream_bt.planning import Grip, Move
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.swept_volume import GRAZE, hand_points, unknown_depths
from robostream_bt.robot import Outcome, Trajectory
from robostream_bt.runs.inbox import Waiting

_FEEL = 6.0  # N at which a creeping arm stops
_STEP = 0.002  # m between the poses of a line that are tested


def enter(progress: Progress, phase: Move, trajectory: Trajectory | None) -> Waiting[Outcome]:
    """As ``Progress.follow``, for a straight motion."""
    yield from progress.context.driver.settle()
    target = next((it.object for it in progress.rest[:1] if isinstance(it, Grip)), None)
    glances = [Glance.of(progress.memory.latest)] if progress.memory.latest else []
    for camera in progress.context.further_cameras:
        if target or _entry(progress.here, phase) is not None:
            glances += yield from _look(progress, phase, camera)
    entry, creep = _entry(progress.here, phase), feeling_its_way(progress, phase)
    line = _line(progress.here, replace(phase, pose=entry or phase.pose))
    passes = narrow_passes(progress.here, line, phase.pose or line[-1], target, glances)
    for start, end in passes:
        for pose, pace in ((start, phase), (end, creep)):
            if math.dist(pose.position, progress.here.tool.position) > _STEP / 2:
                part = replace(pace, pose=pose, slack=0.0)
                if (outcome := (yield from progress.follow(part, None))) is not Outcome.ARRIVED:
                    return outcome
    if entry is None:
        return (yield from progress.follow(phase, trajectory))
    if math.dist(entry.position, progress.here.tool.position) > _STEP:
        outcome = yield from progress.follow(replace(phase, pose=entry, slack=0.0), None)
        if outcome is not Outcome.ARRIVED:
            return outcome
    return (yield from progress.follow(creep, None, feeling=_FEEL))


def feeling_its_way(progress: Progress, phase: Move) -> Move:
    """The same motion at a creep. An empty hand then stops at a lighter touch."""
    limit = phase.contact_limit and (phase.contact_limit if progress.state.load else _FEEL)
    return replace(phase, speed=min(phase.speed, progress.state.world.robot.creep), contact_limit=limit)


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


def _look(progress: Progress, phase: Move, camera: str) -> Waiting[list[Glance]]:
    """Through a further camera, such as one on the wrist. Raises Mishap if the line is seen to be taken."""
    context, memory = progress.context, progress.memory
    frame, _ = yield from context.camera.take(camera)
    if frame.camera_to_base is None or memory.is_empty:
        return []
    here, world = progress.here, progress.state.world
    pose, arm = frame.camera_to_base.shifted(world.offset), world.robot.solids(here.positions, here.width)
    glance = Glance(frame, pose, world.table_height, [thing.solid for thing in world.placed], arm)
    unknown, boxes = yield from context.inbox.call("guards", partial(_survey, here, phase, glance))
    memory.set_unknown(unknown)
    progress.state = replace(progress.state, world=replace(progress.state.world, unknown=unknown))
    if boxes:
        memory.add_obstacles(Obstacle(f"what the camera '{camera}' has seen", box) for box in boxes)
        raise Mishap("blocked", f"could not {phase.label}: the camera '{camera}' shows something in the way")
    return [glance]


def _survey(state: PlanningState, phase: Move, glance: Glance) -> tuple[UnknownSpace, list[Solid]]:
    world, parts = state.world, [*state.world.robot.hand(state.width), *filter(None, [state.load])]
    frame, pose, solids = glance.frame, glance.camera_pose, glance.objects
    bodies = [[part.moved(tool @ part.pose) for part in parts] for tool in _line(state, phase)[::-2][::-1]]
    points = strange_surfaces(frame, pose, world.table_height, solids, bodies[0]).points
    points = points[world.unknown.depth(points) > -CELL]
    boxes = in_the_way(points, bodies, CLOSE_ROOM, world.table_height) if len(points) else []
    return looked_into(world.unknown, frame, pose, world.table_height, solids), boxes
