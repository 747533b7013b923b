"""What follows a contact that was not planned: back off, and remember where it was."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.execution.mishap import Collision, Mishap
from robostream_bt.execution.progress import Progress
from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.box_cover import box_cover
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory import TABLE, EventKind, Thing
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.planning import Lift, Move
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.swept_volume import (
    SPACING,
    hand_points,
    postures_along,
    surface_points,
    tool_frames,
)
from robostream_bt.runs.inbox import Waiting

_BACK_OFF = 0.03  # m
_AHEAD = 0.005  # m before the hand at which what it met is taken to be
_NEAR = 0.006  # m from an object's fitted surface within which it may be what was met
_HIDDEN_SIZE = 0.05  # m around a contact in unknown space that the hidden thing is taken to fill


def recover(progress: Progress, collision: Collision) -> Waiting[None]:
    """Put the contact into the causal log, back off the way that the arm came, and mark the place."""
    context, memory, state = progress.context, progress.memory, progress.here
    postures = postures_along(state.world.robot, collision.trajectory)
    reached = int(np.abs(postures - state.positions).max(axis=1).argmin())
    tools = tool_frames(state.world, postures)
    first = min(reached, len(postures) - 2)
    obstacles, thing = _suspects(
        state, Pose.from_matrix(tools[first]), Pose.from_matrix(tools[first + 1]), collision
    )
    if not memory.is_empty:
        steps = len(context.result.steps)
        met = state.world.name(thing.id) if thing else "something"
        text = f"the arm ran into {met} on its way to {collision.phase.label}"
        place = obstacles[0].solid.center if obstacles else state.tool.position
        source = f"action {steps}" if steps else "the arm"
        context.record([memory.note(EventKind.CONTACT, text, place, source, thing.id if thing else None)])
    if memory.action is not None:
        memory.action.contacts += [obstacle.solid for obstacle in obstacles]
    try:
        behind = tools[max(reached - round(_BACK_OFF / SPACING), 0), :3, 3] - state.tool.position
        if (distance := float(np.linalg.norm(behind))) > _AHEAD and not progress.on_handle:
            anything = frozenset({*state.world.things, TABLE})
            with suppress(Mishap):  # it stays where it is, and the step fails for the first cause
                back = Lift("back off", distance, anything, tuple(behind / distance), blends=False)
                yield from progress.follow(back, None)
    finally:
        if not memory.is_empty:
            memory.add_obstacles(_clear_of_arm(progress.here, obstacles))
            context.journal.checkpoint_due = True


def _clear_of_arm(state: PlanningState, obstacles: list[Obstacle]) -> list[Obstacle]:
    """Nothing can be where the arm's own links are, and a box there would keep it from ever moving."""
    world, robot = state.world, state.world.robot
    points = surface_points(robot.solids(state.positions, state.width)) + world.offset
    to_hand = [signed_distance(part, state.tool.local(points)) for part in robot.hand(state.width)]
    links = points[np.min(to_hand, axis=0) > SPACING]
    return [it for it in obstacles if signed_distance(it.solid, links).min(initial=np.inf) > SPACING]


def _suspects(
    state: PlanningState, now: Pose, next_: Pose, collision: Collision
) -> tuple[list[Obstacle], Thing | None]:
    """Where it may have been: in unknown space, or else at a known object, or else before the hand."""
    world, points = state.world, hand_points(state.world.robot, state.width, state.load)
    steps = next_.apply(points) - now.apply(points)
    steps *= _AHEAD / max(float(np.linalg.norm(steps, axis=1).max()), 1e-9)
    ahead = state.tool.apply(points) + steps
    parts = [*world.robot.hand(state.width), *filter(None, [state.load])]
    ahead = ahead[np.min([signed_distance(it, state.tool.local(ahead)) for it in parts], axis=0) > _AHEAD / 4]
    name = f"what stopped the arm before ({collision})"
    if len(hidden := ahead[world.unknown.depth(ahead) > 0]):
        return [Obstacle(name, box) for box in box_cover(_around(state, hidden), world.table_height)], None
    for thing in sorted(world.placed, key=lambda it: signed_distance(it.solid, ahead).min(initial=np.inf))[
        :1
    ]:
        if len(near := ahead[signed_distance(thing.solid, ahead) < _NEAR]):
            return [Obstacle(name, box, invisible=True) for box in box_cover(near)], thing
    heading = steps.mean(axis=0) / max(float(np.linalg.norm(steps.mean(axis=0))), 1e-9)
    short = (ahead @ heading).max(initial=-np.inf) - ahead @ heading
    if isinstance(collision.phase, Move) and not collision.phase.straight:
        ahead = ahead + short[:, None] * heading  # any part may have met it, so all of the way is barred
    else:
        ahead = ahead[short < SPACING]
    return [Obstacle(name, box, invisible=True) for box in box_cover(ahead)], None


def _around(state: PlanningState, touched: Array) -> Array:
    """The unknown cells near those points that are as high as they are, at that height."""
    unknown, level = state.world.unknown, float(touched[:, 2].max())
    cells = unknown.tops(unknown.ceiling > touched[:, 2].min())
    distances, _ = KDTree(touched[:, :2]).query(cells[:, :2])
    cells[:, 2] = np.minimum(cells[:, 2], level)
    return cells[distances < _HIDDEN_SIZE]
