"""Carries out a scene's scripted disturbances, in any simulator."""

from __future__ import annotations

import math
from typing import Protocol

import numpy as np
import shapely

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_sim.layout import WORK_AREA
from robostream_sim.scene import Disturbance, resting, surface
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


class Grip(Protocol):
    def lose_grip(self, seconds: float) -> None:
        """Let go for a moment, as a slippery object would have it."""


class Disturber:
    """Waits for each disturbance's moment. The simulator calls ``control`` in every control period.

    Attributes:
        meddled: the objects that it has moved, which a judge does not hold against the executive.
    """

    def __init__(
        self, script: tuple[Disturbance, ...], world: TrueWorld, gripper: Grip, sensor: Sensor, seed: int
    ) -> None:
        self._script, self._world, self._gripper, self._sensor = script, world, gripper, sensor
        self._random = np.random.default_rng([seed, 2])
        self._waiting: list[Disturbance] = []
        self._before = world.solids()
        self.meddled: set[str] = set()

    def step_started(self, number: int) -> None:
        self._waiting = [item for item in self._script if item.during_step == number]
        self._before = self._world.solids()

    def step_finished(self, number: int) -> bool:
        """Apply what comes after this step, and say whether there was anything."""
        due = [item for item in self._script if item.after_step == number]
        self._waiting = []
        for disturbance in due:
            self._apply(disturbance, None)
        return bool(due)

    def control(self) -> None:
        """During a step, a miss strikes as the fingers touch, and all else once the object is under way."""
        if not self._waiting or (held := self._world.gripped()) is None:
            return
        travel = np.linalg.norm((self._world.solids()[held].center - self._before[held].center)[:2])
        for disturbance in [item for item in self._waiting if item.miss or travel > _IN_TRANSIT]:
            self._waiting.remove(disturbance)
            self._apply(disturbance, held)

    def _apply(self, disturbance: Disturbance, held: str | None) -> None:
        solids = self._world.solids()
        if disturbance.move:
            self._move(disturbance.move, disturbance.to, disturbance.lift)
        elif disturbance.miss and held:
            self._move(held, None, lift=True)
        elif disturbance.drop:
            self._gripper.lose_grip(0.25)
            self.meddled |= {name for name in solids if held and _near(solids[name], solids[held], 0.08)}
        elif disturbance.topple:
            self._topple(disturbance.topple, solids)
        elif disturbance.undo and solids:
            self._undo(solids)
        self._sensor.blocked_frames += disturbance.block_camera

    def _undo(self, solids: dict[str, Solid]) -> None:
        """Put back what moved furthest, and what rode with it, as in a drawer."""
        shifts = {name: solid.center - self._before[name].center for name, solid in solids.items()}
        furthest = max(shifts.values(), key=lambda shift: float(np.linalg.norm(shift)))
        for name, shift in shifts.items():
            if np.linalg.norm(shift - furthest) <= np.linalg.norm(furthest) / 4:
                self._world.put(name, self._before[name].pose)

    def _move(self, name: str, to: tuple[float, float] | None, lift: bool) -> None:
        solids = self._world.solids()
        group = [name] if lift else _travelling_with(name, solids)
        others = [solid for other, solid in solids.items() if other not in group]
        start = solids[name]
        spot = np.array(to or self._free_spot(start, list(solids.values())))
        offset = np.append(spot - start.center[:2], 0.0)
        arrived = start.moved(start.pose.shifted(offset))
        below = [other for other in others if other.footprint.intersects(arrived.footprint)]
        offset[2] = resting(arrived, max(map(surface, below), default=0.0)).bottom - start.bottom
        for member in group:
            self._world.put(member, solids[member].pose.shifted(offset))
        self.meddled |= {*group, *(n for n, solid in solids.items() if _above(solid, start))}

    def _topple(self, name: str, solids: dict[str, Solid]) -> None:
        """Push the object and what stands on it towards the side with the most room."""
        group, start = _travelling_with(name, solids), solids[name]
        others = [solid for solid in solids.values() if not _near(solid, start, 0.0)]
        heading = self._free_spot(start, others, reach=0.12) - start.center[:2]
        x, y = heading / np.linalg.norm(heading) * _PUSH
        for member in group:
            self._world.push(member, (x, y, 0.0))
        self.meddled |= {n for n, solid in solids.items() if _near(solid, start, 0.2)}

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
