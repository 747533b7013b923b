"""Nodes that take a frame and bring memory up to date with it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from robostream_bt.engine import Input, Output, Status
from robostream_bt.errors import InputError
from robostream_bt.geometry import Intrinsics, Pose, Solid
from robostream_bt.goals.naming import find
from robostream_bt.language.lexicon import EVERYDAY, NOUNS
from robostream_bt.memory import EventKind, Thing
from robostream_bt.models.vision import OpenPerceiver
from robostream_bt.nodes.bases import Instant, RobotCondition, Routine
from robostream_bt.nodes.model_perception import identify
from robostream_bt.nodes.step_lifecycle import note_slip
from robostream_bt.perception import BlindFrame, Observation, describe
from robostream_bt.perception.continuity import is_obstructed
from robostream_bt.robot.home import hidden_view, table_collision
from robostream_bt.robot.lookout import is_carried, poor_lookout
from robostream_bt.runs.inbox import Waiting


@dataclass(frozen=True)
class Glance:
    """What perception made of one frame, what is wrong with it, and the driver's count of commands then."""

    observation: Observation | None
    problem: str
    commands: int
    folder: str  # of the frame, in the run directory

    def __str__(self) -> str:
        found = self.problem if self.observation is None else f"{len(self.observation.tokens)} tokens"
        return f"{self.folder}: {found}"


class Observe(Routine):
    """Wait for the robot to rest, take a frame, and find its objects and their STF tokens."""

    ports = (Output("glance", Glance, "the frame's tokens"),)

    def run(self) -> Waiting[Status]:
        context = self.context
        yield from context.driver.settle()
        arm = context.backend.robot.solids(context.inbox.arm.positions, context.inbox.gripper.width)
        if not context.memory.is_empty and (load := (state := context.planning_state()).load) is not None:
            arm += (load.moved(state.tool @ load.pose),)
        commands = context.driver.commands
        frame, folder = yield from context.camera.take()
        if frame.camera_to_base is None:
            raise InputError("the camera's pose is not known; find it with 'robostream calibrate'")
        if not context.frames:
            self._check_home(frame.camera_to_base, frame.intrinsics, arm)
        try:
            if isinstance(perceiver := context.perceiver, OpenPerceiver):
                found = yield from identify(self, perceiver, frame, arm)
            else:
                observe = partial(perceiver.observe, frame, arm, context.memory.expectations())
                found = yield from context.inbox.call("perception", observe)
            glance = Glance(
                found, "something is blocking the camera's view" * is_obstructed(found), commands, folder
            )
        except BlindFrame as blind:
            glance = Glance(None, f"the camera shows no scene: {blind.cause}", commands, folder)
        if glance.problem:
            context.looked_at = None  # anything may happen unseen, so the last view proves nothing now
        self.write("glance", glance)
        return Status.SUCCESS

    def _check_home(self, camera: Pose, lens: Intrinsics, arm: Sequence[Solid]) -> None:
        robot, cell = self.context.backend.robot, self.context.memory.cell
        if cause := table_collision(robot, cell.table_height):
            raise InputError(cause, self.context.settings.robot)
        if is_carried(camera, arm):
            mount = robot.tool_pose(self.context.inbox.arm.positions).inverse() @ camera
            if cause := poor_lookout(robot, cell, mount, lens):
                raise InputError(cause, self.context.settings.robot)
        elif warning := hidden_view(robot, cell, camera):
            self.context.tell(warning)


class ScenePerceived(RobotCondition):
    """The frame shows the table, and most of the known objects are not behind something unknown."""

    ports = (Input("glance", Glance),)

    def check(self) -> bool:
        glance: Glance = self.read("glance")
        return not glance.problem or self.no(glance.problem)


class UpdateMemory(Instant):
    """Commit the frame's STF tokens to the CSTG: identities, relations and events."""

    ports = (Input("glance", Glance),)

    def act(self) -> bool:
        context, memory = self.context, self.context.memory
        glance: Glance = self.read("glance")
        if glance.observation is None or glance.commands != context.driver.commands:
            return self.no("the frame shows no scene, or is older than the last motion")
        known = _takings(memory.things.values())
        note_slip(self)
        events = memory.update(glance.observation, None if memory.is_empty else context.planning_state().tool)
        for id, word in sorted(_takings(memory.things.values()) - known):
            thing = memory.world[id]
            context.tell(f"'{word}' fits {describe(thing.color, thing.solid.shape)} {id}")
        if not context.frames or any(event.kind is EventKind.APPEARED for event in events):
            self._find_fixtures()
        context.looked_at = glance.commands
        context.keep_views()
        context.camera.keep_labels(glance.folder, glance.observation.labels)
        context.frames += 1
        context.record_scene(glance.folder, memory.world.camera, memory.in_view)
        context.record(events)
        self.feedback_message = f"{len(memory.in_view)} of {len(memory.world.things)} objects in view"
        return True

    def _find_fixtures(self) -> None:
        context = self.context
        for name in context.memory.world.cell.fixtures:
            try:
                things = find(context.memory.world, name).things
            except InputError as error:
                raise InputError(f"the fixture '{name}': {error.cause}", context.settings.cell) from None
            if not things and not context.frames:
                context.tell(
                    f"nothing in view fits the cell's fixture '{name}', so nothing is protected by it"
                )
            context.memory.fix(thing.id for thing in things)


def _takings(things: Iterable[Thing]) -> set[tuple[str, str]]:
    """Each id with each name that was looked for and fits it. Geometry has a say in its own nouns."""
    named = ((thing.id, thing.names) for thing in things if thing.names)
    return {
        (id, word)
        for id, names in named
        for word in names.fitting
        if word in set(names.sought) - (NOUNS.keys() - EVERYDAY)
    }
