"""Nodes that move the hand itself. Each is one step of hand motions, and leaves the hand where it ends."""

from __future__ import annotations

import abc
import math
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np

from robostream_bt.consultation.further_view import take_in_view
from robostream_bt.engine import Input, Node, Output, Port, Sequence, Status
from robostream_bt.engine.templates import KEY
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.geometry import Array
from robostream_bt.goals.naming import find_one
from robostream_bt.memory import World
from robostream_bt.nodes.bases import Instant, Routine
from robostream_bt.nodes.composition.library import TaskMacro, call, look_if_stale
from robostream_bt.nodes.composition.steps import SOURCE
from robostream_bt.nodes.planner_choice import PROPOSAL, Proposal
from robostream_bt.nodes.step_lifecycle import OneStep
from robostream_bt.planning import read_directive
from robostream_bt.planning.hand_motions import (
    FORCES,
    LONGEST_STRIDE,
    NOTHING,
    STAY,
    HandMotion,
    numbers_in,
    written,
)
from robostream_bt.robot.poses import taught_pose
from robostream_bt.runs.inbox import Waiting

BASE, TOOL = "base", "tool"


def _three_numbers(text: str) -> str:
    if not KEY.search(text) and len(numbers_in(text) or ()) != 3:
        raise ValueError(f"give three numbers, such as '0 0 -0.05', not '{text}'")
    return text


def _stride(text: str) -> str:
    if math.hypot(*numbers_in(_three_numbers(text)) or ()) > LONGEST_STRIDE:
        raise ValueError(f"'{text}' is over {LONGEST_STRIDE:g} m; lengths are in metres")
    return text


def _force(text: str) -> float:
    if not FORCES[0] <= (newtons := float(text)) <= FORCES[1]:
        raise ValueError(f"give from {FORCES[0]:g} to {FORCES[1]:g} N, not {text}")
    return newtons


_POSE = Input("pose", description="a pose of the cell file, or 'home'")
_OBJECT = Input("object", str, NOTHING, "the one object that the hand may touch")


class _Propose(Instant):
    """Work out the motions from where the hand is now."""

    ports = (PROPOSAL,)
    fields: Callable[[World], dict[str, str]]

    def act(self) -> bool:
        context = self.context
        world = context.with_hand(context.memory.world)
        directive = read_directive(self.fields(world), context.skills, world, SOURCE)
        self.write("proposal", proposal := Proposal(directive, world))
        self.feedback_message = str(proposal)
        return True


class _HandStep(TaskMacro):
    gives_way = True

    @abc.abstractmethod
    def motions(self, world: World) -> list[HandMotion]: ...

    def expand(self) -> Node:
        propose = _Propose(name="Propose", proposal="{_proposal}")
        propose.fields = self._fields
        return OneStep(
            look_if_stale(),
            propose,
            call("Check", proposal="{_proposal}", clearance="{_clearance}"),
            call("Act", clearance="{_clearance}"),
            name="one step",
        )

    def vector(self, port: str) -> Array:
        if len(numbers := numbers_in(text := self.read(port)) or ()) != 3:
            raise InputError(f"{port} must be three numbers, such as '0 0 -0.05', not '{text[:60]}'")
        return np.array(numbers)

    def axes(self, world: World, frame: str) -> Array:
        """For a motion from where the hand is. That is nowhere meant, once a recovery has taken it away."""
        context, result = self.context, self.context.result
        if frame not in (BASE, TOOL):
            raise InputError(f"frame must be {BASE} or {TOOL}, not '{frame[:60]}'")
        last = result.steps[result.earlier_steps :][-1:]
        stayed = any(step.source == SOURCE and step.directive.endswith(f"{STAY})") for step in last)
        if stayed and context.carried_out_at != context.driver.commands:
            raise InputError("the arm has been withdrawn since the last motion node; begin again with a GoTo")
        assert world.hand is not None
        return world.hand[0].rotation if frame == TOOL else np.eye(3)

    def _fields(self, world: World) -> dict[str, str]:
        motions = written([*self.motions(world), HandMotion(STAY)])
        touched = self.read("object") if _OBJECT in self.ports else NOTHING
        return {"skill": "move_hand", "object": touched, "motions": motions}


def _going(context: Context, pose: str, joints: str = "") -> HandMotion:
    """Raises InputError unless this cell and this arm have such a pose or posture."""
    if bool(pose) == bool(joints) or (joints and not numbers_in(joints)):
        raise InputError("give either a pose's name, or the joints' positions as numbers")
    motion = HandMotion("joints", numbers_in(joints) or ())
    motion = HandMotion("pose", name=" ".join(pose.lower().split())) if pose else motion
    taught_pose(context.memory.cell.poses, context.backend.robot, motion.name, motion.position)
    return motion


class GoTo(_HandStep):
    """Go to a named pose or a joint posture, on any free path."""

    ports: ClassVar[tuple[Port, ...]] = (
        Input("pose", str, "", _POSE.description),
        Input("joints", str, "", "or the joints' positions in degrees, such as '0 -45 0 -135 0 90 45'"),
    )

    def setup(self, **_: Any) -> None:
        if {"pose", "joints"} <= (given := self.wiring.literals).keys():
            self.check_early(partial(_going, self.context, given["pose"], given["joints"]))

    def motions(self, world: World) -> list[HandMotion]:
        return [_going(self.context, self.read("pose"), self.read("joints"))]


class MoveRelative(_HandStep):
    """Move straight along the base's axes or the tool's, or go to an offset from an object's top."""

    ports = (
        Input("by", str, "0 0 0", "metres along x, y and z", _stride),
        Input("turn", str, "0 0 0", "a rotation vector in degrees", _three_numbers),
        Input("frame", str, BASE, f"'{BASE}', '{TOOL}' or an object, whose axes are the base's"),
        _OBJECT,
    )

    def motions(self, world: World) -> list[HandMotion]:
        shift, turn, frame = self.vector("by"), self.vector("turn"), self.read("frame").strip().lower()
        if frame in (BASE, TOOL):
            axes = self.axes(world, frame)
            return [HandMotion("by", tuple(axes @ shift), tuple(axes @ turn))]
        if not (thing := find_one(world, frame).things[0]).certain:
            raise InputError(f"where {world.name(thing.id)} is, is not known")
        there = HandMotion("to", tuple(np.append(thing.solid.center[:2], thing.solid.top) + shift))
        return [there, *[HandMotion("by", (0.0, 0.0, 0.0), tuple(turn))] * bool(turn.any())]


class MoveUntilContact(_HandStep):
    """Move straight until the hand or its load feels something. Fails if it feels nothing."""

    ports = (
        Input("by", str, "0 0 -0.1", "the way and the furthest, in metres along x, y and z", _stride),
        Input("frame", str, BASE, f"'{BASE}' or '{TOOL}'"),
        Input("force", float, 6.0, "newtons at which it stops", _force),
        Output("travelled", float, "how far it came, in metres"),
    )
    _start: Array | None = None

    def motions(self, world: World) -> list[HandMotion]:
        self._start = self.context.planning_state().tool.position
        shift = self.axes(world, self.read("frame").strip().lower()) @ self.vector("by")
        return [HandMotion("touch", tuple(shift), force=self.read("force"))]

    def on_tick(self) -> Status:
        if (status := super().on_tick()) is Status.SUCCESS and self._start is not None:
            come = self.context.planning_state().tool.position - self._start
            self.write("travelled", round(float(np.linalg.norm(come)), 4))
        return status


class OpenGripper(_HandStep):
    """Open the gripper. It is refused if its load would fall."""

    def motions(self, world: World) -> list[HandMotion]:
        return [HandMotion("open")]


class CloseGripper(_HandStep):
    """Close the gripper on nothing; or on the object, which must be between its fingers."""

    ports = (_OBJECT,)

    def motions(self, world: World) -> list[HandMotion]:
        return [HandMotion("close" if self.read("object") == NOTHING else "grip")]


class _LookThroughOthers(Routine):
    """Add what each further camera shows from here to memory."""

    def run(self) -> Waiting[Status]:
        for camera in self.context.further_cameras:
            yield from self.context.driver.settle()
            frame, folder = yield from self.context.camera.take(camera)
            if frame.camera_to_base is not None:
                yield from take_in_view(self.context, frame, folder, (), lambda token: True)
        return Status.SUCCESS


class LookFrom(TaskMacro):
    """Go to a named pose, and take in what every camera shows from there."""

    gives_way = True
    ports = (_POSE,)

    def setup(self, **_: Any) -> None:
        if "pose" in self.wiring.literals:
            self.check_early(partial(_going, self.context, self.wiring.literals["pose"]))

    def expand(self) -> Node:
        return Sequence(GoTo(pose="{pose}"), _LookThroughOthers(name="look"), name="go and look")


MOTION_NODES = (GoTo, MoveRelative, MoveUntilContact, OpenGripper, CloseGripper, LookFrom)
