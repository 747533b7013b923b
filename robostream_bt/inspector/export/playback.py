"""The arm and the remembered objects, moment by moment, from a run's journal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.robot import Robot
from robostream_bt.robot.stored import robot_of
from robostream_bt.runs.journal import FILE_NAME, Record, read_journal
from robostream_bt.runs.untrusted import kept_picture, making_sense


@dataclass(frozen=True)
class Body:
    """A remembered object. If it is ``held``, its solid is in the tool's frame."""

    id: str
    name: str
    rgb: tuple[int, int, int]
    solid: Solid
    hidden: bool
    held: bool = False


class Playback:
    """Iterating gives each record, once the attributes say how things stood after it.

    Memory learns where an object went only at the next look. Until then it is moved with the hand.

    Attributes:
        robot: None if its description is no longer to be had.
        bodies: by id; a new dictionary whenever one changes.
        camera: the optical frame's pose, once there has been a look.
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        records = read_journal(directory)
        if (start := next(records, None)) is None:
            raise InputError("the journal has no record yet", directory / FILE_NAME)
        self._records = chain([start], records)
        self.robot: Robot | None = None
        self.positions: Array | None = None
        self.width = self.table_height = self._grip_width = 0.0
        self.bodies: dict[str, Body] = {}
        self.camera: Pose | None = None
        self._no_arm, self._missing = "", 0

    def __iter__(self) -> Iterator[Record]:
        for record in self._records:
            with making_sense(self.directory, record):
                self._take(record)
            yield record

    @property
    def notes(self) -> list[str]:
        notes = [f"the arm is left out: {self._no_arm}"] if self._no_arm else []
        if self._missing:
            notes.append(f"pictures left out, as they are no longer in the run directory: {self._missing}")
        return notes

    @property
    def tool(self) -> Pose:
        return (
            Pose() if self.robot is None or self.positions is None else self.robot.tool_pose(self.positions)
        )

    def picture(self, name: str) -> Image.Image | None:
        picture = kept_picture(self.directory, name)
        self._missing += picture is None
        return picture

    def _take(self, record: Record) -> None:
        match record["type"]:
            case "start":
                self.table_height = record["cell"]["table_height"] or 0.0
                try:
                    self.robot = self.robot or robot_of(record)
                except InputError as error:
                    self._no_arm = str(error)
            case "hand" if record["holds"] is None:
                self._release()
            case "hand":
                self._grasp(record["holds"])
            case "inbox":
                self._feel(record)
            case "scene":
                self._look(record)

    def _feel(self, record: Record) -> None:
        if "arm" in record and self.robot is not None:
            self.positions = np.array(record["arm"]["positions"], dtype=float)
            if len(self.positions) != len(self.robot.arm_joints):
                self._no_arm = f"'{self.robot.name}' has other joints than the run's robot had"
                self.robot = self.positions = None
        if "gripper" in record:
            self.width = float(record["gripper"]["width"])

    def _grasp(self, id: str) -> None:
        self._grip_width = self.width
        if (body := self.bodies.get(id)) and not body.held and self.positions is not None:
            solid = body.solid.moved(self.tool.inverse() @ body.solid.pose)
            self.bodies = self.bodies | {id: replace(body, solid=solid, held=True, hidden=False)}

    def _release(self) -> None:
        held, self.bodies = self.bodies.values(), dict(self.bodies)
        for body in (body for body in held if body.held):
            if self.width < self._grip_width:  # it slipped, and only the next look can say where it fell
                del self.bodies[body.id]
            else:
                solid = body.solid.moved(self.tool @ body.solid.pose)
                self.bodies[body.id] = replace(body, solid=solid, held=False)

    def _look(self, scene: Record) -> None:
        self.camera, before, self.bodies = Pose.from_list(scene["camera"]), self.bodies, {}
        for thing in scene["things"]:
            id, (red, green, blue) = thing["id"], thing["rgb"]
            if thing["presence"] in ("seen", "hidden"):
                hidden = thing["presence"] == "hidden"
                self.bodies[id] = Body(id, thing["name"], (red, green, blue), Solid.from_json(thing), hidden)
            elif thing["presence"] == "held" and id in before and before[id].held:
                self.bodies[id] = before[id]
