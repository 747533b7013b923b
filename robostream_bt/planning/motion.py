"""Plans the motions of a skill's program in the remembered world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.memory import Presence, World
from robostream_bt.planning.program import Grip, Lift, Move, Open, Phase, Program, Stroke
from robostream_bt.planning.skill import Directive
from robostream_bt.robot import (
    Blender,
    BlendRequest,
    MotionError,
    MotionPlanner,
    MotionRequest,
    Robot,
    Trajectory,
)

_PROGRAMS_TRIED = 12
_CLEARLY_QUICKER = 0.2  # s
_SAME_PLACE = 0.001  # m
_STROKE_RAMP = (
    0.42  # share of a stroke over which it gathers speed, and loses it: it may meet something anywhere
)


class NoMotionError(RobostreamError):
    """None of a skill's programs could be planned."""


@dataclass(frozen=True, eq=False)
class PlanningState:
    """The robot and the world at some point of a program."""

    world: World
    positions: Array
    width: float

    @property
    def tool(self) -> Pose:
        """The tool's pose in the world's frame."""
        return self.world.robot.tool_pose(self.positions).shifted(self.world.offset)

    @property
    def load(self) -> Solid | None:
        """The held object in the tool frame."""
        held, grip = self.world.held, self.world.grip
        return None if held is None or grip is None else held.solid.moved(grip.inverse())

    def after(self, phase: Phase) -> PlanningState:
        """With what the phase does to the fingers and the world. The arm stays as it is."""
        world = self.world
        if isinstance(phase, Move | Lift):
            return self
        if isinstance(phase, Stroke):
            moved = {id: replace(world[id], solid=solid) for id, solid in phase.moves.items()}
            return replace(self, world=replace(world, things={**world.things, **moved}))
        if isinstance(phase, Grip) and phase.carries:
            thing = replace(world[phase.object], presence=Presence.HELD)
            grip = thing.solid.pose.inverse() @ self.tool
            world = replace(world, things={**world.things, thing.id: thing}, grip=grip)
        elif isinstance(phase, Open) and world.held is not None and (load := self.load) is not None:
            world = world.with_placed(world.held.id, load.moved(self.tool @ load.pose))
        return PlanningState(world, self.positions, phase.width)


@dataclass(frozen=True, eq=False)
class MotionPlan:
    """A program with a trajectory for each phase that moves the arm, and None for the others."""

    program: Program
    trajectories: tuple[Trajectory | None, ...]


def plan_directive(planner: MotionPlanner, state: PlanningState, directive: Directive) -> MotionPlan:
    """The first of the skill's programs whose every motion can be planned.

    If the next one differs only in how the hand is turned, it is taken where it is clearly quicker.
    """
    reasons, robot = [], state.world.robot
    programs = islice(directive.skill.programs(state.world, directive), _PROGRAMS_TRIED)
    for program in programs:
        try:
            plan = plan_program(planner, state, program)
        except MotionError as error:
            reasons.append(str(error))
            continue
        with suppress(MotionError):
            if (rival := next(programs, None)) is not None and _only_turned(program, rival):
                other = plan_program(planner, state, rival)
                return other if _cost(robot, other) < _cost(robot, plan) - _CLEARLY_QUICKER else plan
        return plan
    raise NoMotionError(reasons[0] if reasons else "the skill offers no way to do it")


def _cost(robot: Robot, plan: MotionPlan) -> float:
    """Its seconds of motion. A trip home counts half, as it is often cut short; or not at all, if always."""
    homeward = 0.0 if robot.parks_nearby else 0.5
    return sum(
        trajectory.duration * (homeward if isinstance(phase, Move) and phase.pose is None else 1)
        for phase, trajectory in zip(plan.program, plan.trajectories, strict=True)
        if trajectory is not None
    )


def _only_turned(first: Program, second: Program) -> bool:
    """Whether the tool goes to the same places in both, turned by one angle about its own axis throughout."""
    ours, theirs = (
        [phase.pose for phase in program if isinstance(phase, Move | Stroke) and phase.pose is not None]
        for program in (first, second)
    )
    turns = np.array([(one.inverse() @ other).matrix for one, other in zip(ours, theirs, strict=False)])
    return (
        0 < len(ours) == len(theirs)
        and np.allclose(turns, turns[0], atol=_SAME_PLACE)
        and np.allclose(turns[0, :, 2:], np.eye(4)[:, 2:], atol=_SAME_PLACE)
    )


def plan_program(planner: MotionPlanner, state: PlanningState, program: Program) -> MotionPlan:
    trajectories: list[Trajectory | None] = []
    for number, phase in enumerate(program, 1):
        if isinstance(phase, Grip | Open):
            trajectories.append(None)
        else:
            trajectory = plan_phase(planner, state, phase, program[number:])
            trajectories.append(trajectory)
            state = replace(state, positions=trajectory.positions[-1])
        state = state.after(phase)
    return MotionPlan(program, tuple(trajectories))


def states_along(state: PlanningState, plan: MotionPlan) -> Iterator[PlanningState]:
    """Before the plan's first phase, and after each."""
    yield state
    for phase, trajectory in zip(plan.program, plan.trajectories, strict=True):
        state = (replace(state, positions=trajectory.positions[-1]) if trajectory else state).after(phase)
        yield state


def plan_phase(
    planner: MotionPlanner, state: PlanningState, phase: Move | Stroke | Lift, rest: Program = ()
) -> Trajectory:
    """``rest`` is what follows the phase, so that it ends in a posture from which that can be done."""
    request = _request(state, phase, rest)
    try:
        return planner.plan(request)
    except MotionError as error:
        raise MotionError(f"cannot {phase.label}: {error}", request) from error


def plan_blend(
    planner: MotionPlanner, state: PlanningState, lift: Lift, move: Move, line: Trajectory, free: Trajectory
) -> Trajectory | None:
    """A lift and the free motion after it as one, given the trajectory of each; or None."""
    if not isinstance(planner, Blender):
        return None
    lifted = replace(state, positions=line.positions[-1])
    return planner.blend(BlendRequest(line, _request(state, lift).speed, free, _request(lifted, move)))


def _request(state: PlanningState, phase: Move | Stroke | Lift, rest: Program = ()) -> MotionRequest:
    world = state.world
    obstacles = world.memo("obstacles", lambda: _obstacles(world))
    ramps = (0.0, phase.slack if isinstance(phase, Move) else 0.0)
    if isinstance(phase, Lift):
        goal = state.tool.shifted(phase.height * np.array(phase.direction))
        phase = Move(phase.label, goal, True, touching=phase.touching)
    elif isinstance(phase, Stroke):
        ramps = (ramp := _STROKE_RAMP * math.dist(state.tool.position, phase.pose.position), ramp)
        along = set(map(world.name, phase.moves))
        obstacles = {name: solid for name, solid in obstacles.items() if name not in along}
        phase = Move(phase.label, phase.pose, True, phase.speed, phase.touching)
    return MotionRequest(
        start=state.positions,
        goal=world.robot.home if phase.pose is None else phase.pose.shifted(-world.offset),
        obstacles=obstacles,
        table_height=world.table_height,
        width=state.width,
        held=state.load,
        straight=phase.straight,
        touching=frozenset(map(world.name, phase.touching)),
        speed=phase.speed,
        onward=tuple(pose.shifted(-world.offset) for pose in _lines(phase.pose, rest)),
        ramps=ramps,
    )


def _lines(pose: Pose | None, phases: Program) -> Iterator[Pose]:
    """Where straight motions take the tool from ``pose``, up to the next free one."""
    for phase in phases:
        if pose is not None and isinstance(phase, Lift):
            yield (pose := pose.shifted(phase.height * np.array(phase.direction)))
        elif isinstance(phase, Move | Stroke):
            if phase.pose is None or (isinstance(phase, Move) and not phase.straight):
                return
            yield (pose := phase.pose)


def _obstacles(world: World) -> dict[str, Solid]:
    """Every remembered object, occupied space and the cell's keep-outs, where the arm will find them."""
    solids = {
        world.name(thing.id): thing.solid.moved(thing.solid.pose.shifted(-world.offset))
        for thing in world.placed
        if thing.solid.shape.kind is not Kind.MARKER
    }
    solids |= {f"an obstacle at {box.center.round(2).tolist()}": box for box in world.occupied.boxes}
    return solids | {
        f"keep-out {n} ({zone.name})": zone.solid for n, zone in enumerate(world.cell.keep_out, 1)
    }
