"""Plans the motions of a skill's program in the remembered world."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.memory import Presence, World
from robostream_bt.planning.program import Grip, Lift, Move, Open, Program
from robostream_bt.planning.skill import Directive
from robostream_bt.robot import MotionError, MotionPlanner, MotionRequest, Trajectory

_PROGRAMS_TRIED = 12


class NoMotionError(RobostreamError):
    """None of a skill's programs could be planned."""


@dataclass(frozen=True, eq=False)
class Stance:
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

    def after(self, phase: Grip | Open) -> Stance:
        world = self.world
        if isinstance(phase, Grip):
            thing = replace(world[phase.object], presence=Presence.HELD)
            grip = thing.solid.pose.inverse() @ self.tool
            world = replace(world, things={**world.things, thing.id: thing}, grip=grip)
        elif world.held is not None and (load := self.load) is not None:
            world = world.with_placed(world.held.id, load.moved(self.tool @ load.pose))
        return Stance(world, self.positions, phase.width)


@dataclass(frozen=True, eq=False)
class MotionPlan:
    """A program with a trajectory for each phase that moves the arm, and None for the others."""

    program: Program
    trajectories: tuple[Trajectory | None, ...]


def plan_directive(planner: MotionPlanner, stance: Stance, directive: Directive) -> MotionPlan:
    """The first of the skill's programs whose every motion can be planned."""
    reasons = []
    for program in islice(directive.skill.programs(stance.world, directive), _PROGRAMS_TRIED):
        try:
            return plan_program(planner, stance, program)
        except MotionError as error:
            reasons.append(str(error))
    raise NoMotionError(reasons[0] if reasons else "the skill offers no way to do it")


def plan_program(planner: MotionPlanner, stance: Stance, program: Program) -> MotionPlan:
    trajectories: list[Trajectory | None] = []
    for phase in program:
        if isinstance(phase, Grip | Open):
            trajectories.append(None)
            stance = stance.after(phase)
        else:
            trajectory = plan_phase(planner, stance, phase)
            trajectories.append(trajectory)
            stance = replace(stance, positions=trajectory.positions[-1])
    return MotionPlan(program, tuple(trajectories))


def plan_phase(planner: MotionPlanner, stance: Stance, phase: Move | Lift) -> Trajectory:
    world = stance.world
    if isinstance(phase, Lift):
        phase = Move(phase.label, stance.tool.shifted((0, 0, phase.height)), True, touching=phase.touching)
    request = MotionRequest(
        start=stance.positions,
        goal=world.robot.home if phase.pose is None else phase.pose.shifted(-world.offset),
        obstacles=world.memo("obstacles", lambda: _obstacles(world)),
        table_height=world.table_height,
        width=stance.width,
        held=stance.load,
        straight=phase.straight,
        touching=frozenset(map(world.name, phase.touching)),
        speed=phase.speed,
    )
    try:
        return planner.plan(request)
    except MotionError as error:
        raise MotionError(f"cannot {phase.label}: {error}", request) from error


def _obstacles(world: World) -> dict[str, Solid]:
    """Every remembered object, hidden or not, and the cell's keep-outs, where the arm will find them."""
    solids = {
        world.name(thing.id): thing.solid.moved(thing.solid.pose.shifted(-world.offset))
        for thing in world.placed
        if thing.solid.shape.kind is not Kind.MARKER
    }
    return solids | {
        f"keep-out {n} ({zone.name})": zone.solid for n, zone in enumerate(world.cell.keep_out, 1)
    }
