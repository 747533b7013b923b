"""Carries out a scene's scripted disturbances, in any simulator."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Protocol, cast

import numpy as np
import shapely
from numpy.typing import ArrayLike

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_sim.layout import WORK_AREA
from robostream_sim.scene import Disturbance, height_on, resting
from robostream_sim.sensor import Sensor

_IN_TRANSIT = 0.04  # m that a gripped object has travelled sideways when it is clear of where it stood
_PUSH = 0.85  # m/s given to an object to topple it
_ELBOW_ROOM = 0.05  # m around the spot where an object is put when the scene names none


class TrueWorld(Protocol):
    """A simulator's objects, by scene name and in the robot's base frame."""

    def solids(self) -> dict[str, Solid]: ...

    def gripped(self) -> str | None:
        """The object that both fingers press on, if any."""

    def put(self, name: str, pose: Pose) -> None:
        """Set an object down at rest, as a hand from outside would. ``solids`` shows it at once."""

    def push(self, name: str, velocity: tuple[float, float, float]) -> None: ...


class OpenWorld(TrueWorld, Protocol):
    """One in which objects can come and go while the arm moves. ``solids`` has those that are there."""

    def now(self) -> float: ...

    def as_written(self, name: str) -> Solid:
        """The object where the scene has it."""

    def take_away(self, name: str) -> None:
        """Until it is ``put`` somewhere."""

    def meets_robot(self, solid: Solid) -> bool:
        """Whether the arm or its load takes up some of that room."""


class Grip(Protocol):
    def lose_grip(self, seconds: float) -> None:
        """Let go for a moment, as a slippery object would have it."""


class Disturber:
    """Waits for each disturbance's moment. The simulator calls ``control`` in every control period.

    Attributes:
        meddled: the objects that it has moved, which a judge does not hold against the executive.
        struck: the same, one by one as it happens, for a reader to take out.
    """

    def __init__(
        self, script: tuple[Disturbance, ...], world: TrueWorld, gripper: Grip, sensor: Sensor, seed: int
    ) -> None:
        self._script, self._world, self._gripper, self._sensor = script, world, gripper, sensor
        self._random = np.random.default_rng([seed, 2])
        self._waiting: list[Disturbance] = []
        self._before, self._in_step = world.solids(), False
        self._due: list[tuple[float, Disturbance]] = []  # from when on each looks for its chance
        self.meddled: set[str] = set()
        self.struck: list[str] = []

    @property
    def _open_world(self) -> OpenWorld:
        """A simulator that is none refuses the scenes that need one."""
        return cast(OpenWorld, self._world)

    def step_started(self, number: int) -> None:
        during = [item for item in self._script if item.during_step == number]
        self._waiting = [item for item in during if item.delay is None]
        self._due += [
            (self._open_world.now() + item.delay, item) for item in during if item.delay is not None
        ]
        self._before, self._in_step = self._world.solids(), True

    def step_finished(self, number: int) -> bool:
        """Apply what comes after this step, and say whether there was anything."""
        due = [item for _, item in self._due] + [item for item in self._script if item.after_step == number]
        self._waiting, self._in_step = [], False
        self._due = [(0.0, item) for item in due if not self._apply(item, None)]
        return len(self._due) < len(due)

    def control(self) -> None:
        """During a step, a miss strikes as the fingers touch, and all else once the object is under way."""
        if self._due and self._in_step:
            now = self._open_world.now()
            self._due = [(at, item) for at, item in self._due if at > now or not self._apply(item, None)]
        if not self._waiting or (held := self._world.gripped()) is None:
            return
        solid = self._world.solids()[held]
        travel = np.linalg.norm((solid.center - self._before.setdefault(held, solid).center)[:2])
        for disturbance in [item for item in self._waiting if item.miss or travel > _IN_TRANSIT]:
            self._waiting.remove(disturbance)
            if not self._apply(disturbance, held):
                self._due.append((0.0, disturbance))

    def _apply(self, disturbance: Disturbance, held: str | None) -> bool:
        """False if it has to wait, because the robot is in the way."""
        solids, name = self._world.solids(), disturbance.subject
        if disturbance.add:
            return self._add(disturbance.add, disturbance.to, solids)
        if name and name not in solids:  # it went with another, or the step that adds it never got so far
            return True
        if disturbance.remove:
            return self._remove(disturbance.remove, disturbance.lift, solids)
        if disturbance.move:
            careful = disturbance.delay is not None
            return self._move(disturbance.move, disturbance.to, disturbance.lift, careful)
        if disturbance.miss and held:
            self._move(held, None, lift=True)
        elif disturbance.drop:
            self._gripper.lose_grip(0.25)
            self._meddle({name for name in solids if held and _near(solids[name], solids[held], 0.08)})
        elif disturbance.topple:
            self._topple(disturbance.topple, solids)
        elif disturbance.undo and solids:
            self._undo(solids)
        self._sensor.blocked_frames += disturbance.block_camera
        return True

    def _meddle(self, names: set[str]) -> None:
        self.meddled |= names
        self.struck += sorted(names)

    def _left(self, place: Solid, group: list[str], solids: dict[str, Solid]) -> None:
        """A group has been taken from this place. What lay on it falls, and so may what leaned on it."""
        gone = {*group, *(name for name, solid in solids.items() if _above(solid, place))}
        self._meddle(gone)
        self.struck += [name for name in sorted(solids.keys() - gone) if _near(solids[name], place, 0.001)]

    def _undo(self, solids: dict[str, Solid]) -> None:
        """Put back what moved furthest, and what rode with it, as in a drawer."""
        shifts = {name: now.center - self._before.get(name, now).center for name, now in solids.items()}
        furthest = max(shifts.values(), key=lambda shift: float(np.linalg.norm(shift)))
        for name, shift in shifts.items():
            if np.linalg.norm(shift - furthest) <= np.linalg.norm(furthest) / 4:
                self._world.put(name, self._before.get(name, solids[name]).pose)
                self.struck.append(name)

    def _add(self, name: str, to: tuple[float, float] | None, solids: dict[str, Solid]) -> bool:
        solid = self._open_world.as_written(name)
        arrived = _set_down(solid, to or solid.center[:2], solids.values())
        if self._open_world.meets_robot(arrived):
            return False
        self._world.put(name, arrived.pose)
        self._meddle({name})
        return True

    def _remove(self, name: str, lift: bool, solids: dict[str, Solid]) -> bool:
        group = [name] if lift else _travelling_with(name, solids)
        if self._world.gripped() in group:
            return False
        for member in group:
            self._open_world.take_away(member)
        self._left(solids[name], group, solids)
        return True

    def _move(self, name: str, to: tuple[float, float] | None, lift: bool, careful: bool = False) -> bool:
        """If ``careful``, it neither takes from the fingers nor puts anything where the robot is."""
        solids = self._world.solids()
        group = [name] if lift else _travelling_with(name, solids)
        if careful and self._world.gripped() in group:
            return False
        others = [solid for other, solid in solids.items() if other not in group]
        start = solids[name]
        spot = to or self._free_spot(start, list(solids.values()))
        offset = _set_down(start, spot, others).center - start.center
        arrived = {member: solids[member].moved(solids[member].pose.shifted(offset)) for member in group}
        if careful and any(map(self._open_world.meets_robot, arrived.values())):
            return False
        for member, solid in arrived.items():
            self._world.put(member, solid.pose)
        self._left(start, group, solids)
        return True

    def _topple(self, name: str, solids: dict[str, Solid]) -> None:
        """Push the object and what stands on it towards the side with the most room."""
        group, start = _travelling_with(name, solids), solids[name]
        others = [solid for solid in solids.values() if not _near(solid, start, 0.0)]
        heading = self._free_spot(start, others, reach=0.12) - start.center[:2]
        x, y = heading / np.linalg.norm(heading) * _PUSH
        for member in group:
            self._world.push(member, (x, y, 0.0))
        self._meddle({n for n, solid in solids.items() if _near(solid, start, 0.2)})

    def _free_spot(self, solid: Solid, others: list[Solid], reach: float = math.inf) -> tuple[float, float]:
        """A seeded spot in the work area with room for the solid, or else the roomiest one."""
        radius = math.hypot(*solid.shape.size[:2]) / 2
        spots = self._random.uniform(
            np.add(WORK_AREA[0], radius), np.subtract(WORK_AREA[1], radius), (500, 2)
        )
        room = shapely.distance(shapely.points(spots), shapely.MultiPolygon([o.footprint for o in others]))
        away = np.linalg.norm(spots - solid.center[:2], axis=1)
        score = np.minimum(np.nan_to_num(room, nan=1.0), radius + _ELBOW_ROOM) - (
            (away > reach) | (away < 0.05)
        )
        return tuple(spots[np.argmax(score)])


def _set_down(solid: Solid, spot: ArrayLike, others: Iterable[Solid]) -> Solid:
    """The solid with its centre over the spot, resting on whatever is there."""
    arrived = solid.moved(solid.pose.shifted(np.append(np.subtract(spot, solid.center[:2]), 0.0)))
    below = [other for other in others if other.footprint.intersects(arrived.footprint)]
    return resting(arrived, max((height_on(other, arrived) for other in below), default=0.0))


def _near(first: Solid, second: Solid, distance: float) -> bool:
    return bool(first.footprint.distance(second.footprint) <= distance)


def _above(upper: Solid, lower: Solid) -> bool:
    return upper.bottom > lower.bottom + 1e-4 and bool(
        shapely.contains_xy(lower.footprint, *upper.center[:2])
    )


def _travelling_with(name: str, solids: dict[str, Solid]) -> list[str]:
    """The object and all that is on it, in it, or under it if it is a cup, and a cup that is over it."""
    group = [name]
    for member in group:
        base = solids[member]
        for other, solid in solids.items():
            together = _encloses(base, solid) or _encloses(solid, base)
            if other not in group and (_above(solid, base) or together):
                group.append(other)
    return group


def _encloses(cup: Solid, solid: Solid) -> bool:
    inside = cup.bottom < solid.center[2] < cup.top and shapely.contains_xy(cup.footprint, *solid.center[:2])
    return cup.shape.kind is Kind.CUP and bool(inside)
