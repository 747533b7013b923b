"""Looks at the rest of the arm's path, before a motion and during it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.execution.mishap import Mishap
from robostream_bt.geometry import Array, Frame, Kind, Shape, Solid
from robostream_bt.geometry.box_cover import box_cover
from robostream_bt.geometry.surfaces import least_distance, signed_distance
from robostream_bt.memory import Cstg
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.perception.arm import behind_arm
from robostream_bt.perception.images import thinned
from robostream_bt.perception.strange_surfaces import strange_surfaces
from robostream_bt.planning import Lift, Move, Stroke
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.swept_volume import postures_along, surface_points
from robostream_bt.robot import Trajectory
from robostream_bt.runs.inbox import Waiting
from robostream_bt.serialization import from_data, to_data

#: The path is looked at once a period (s), or every other if the tool has moved less than the stride (m).
_PERIOD, _STRIDE = 0.2, 0.03
_STILL = 1e-6
#: How near (m) a motion may pass something new, whose corners reach well past a distant camera's samples.
_ROOM = 0.012
#: The same for a straight motion, where a camera on the hand sees that thing from close by.
CLOSE_ROOM = 0.004
_PATIENCE, _RETRY = 10.0, 0.25  # s for which a blocked camera is waited for, and between tries
_FEEDBACK_LAG = 0.05  # s by which the arm may be ahead of its feedback
_FEWEST = 3  # points in the path; fewer may be noise
_KEPT = 5000  # points that have been seen on the way
_AROUND = 0.1  # m around those within which what is new belongs to the same thing
_UNSEEN_PART = 0.02  # m by which a load that was not seen well may stand out of its shape
_TOUCHING = 0.005  # m from the arm within which something new may have been hit


@dataclass(frozen=True)
class _Sight:
    """What one frame showed: whether anything is new at all, and boxes around what is in the way."""

    blind: bool = False
    quiet: bool = True
    obstacles: list[Solid] = field(default_factory=list)


class PathWatch:
    """The driver's Guard for one program. It compares each frame with the last that ``memory`` took in."""

    def __init__(self, context: Context, memory: Cstg) -> None:
        self._context, self._memory = context, memory
        self._time, self._pauses, self._place = -1.0, context.driver.pauses, np.zeros(3)
        self._quiet = False
        self._seen: list[Solid] = []
        self._cleared: Trajectory | None = None
        self._glimpsed = np.empty((0, 3))

    def expect(self, state: PlanningState, phase: Move | Stroke | Lift, then_free: bool) -> None:
        """Say what the next motion is, and how things stand at its start."""
        self._state, self._phase = state, phase
        free = then_free or (isinstance(phase, Move) and not phase.straight)
        self._room = CLOSE_ROOM if state.world.camera_on_hand and not free else _ROOM

    def confirm(self, whole: Trajectory) -> Waiting[None]:
        context, inbox = self._context, self._context.inbox
        deadline = inbox.clock() + _PATIENCE
        while not (self._is_recent and (self._quiet or self._cleared is whole)):
            sight = yield from self._look(whole)
            if sight.obstacles and self._pauses == context.driver.pauses:
                self._memory.add_obstacles(Obstacle("what came into the way", it) for it in sight.obstacles)
                raise Mishap("interrupted", f"could not {self._phase.label}: something has come into the way")
            if sight.blind and inbox.clock() > deadline:
                raise Mishap("interrupted", f"could not {self._phase.label}: the camera cannot see the way")
            until = inbox.clock() + _RETRY * sight.blind
            while inbox.clock() < until:
                yield

    def watch(self, whole: Trajectory) -> Waiting[None]:
        inbox = self._context.inbox
        while True:
            slow = math.dist(self._tool, self._place) < _STRIDE
            if inbox.now < next_beat(self._time, _PERIOD * (1 + slow)):
                yield
            elif (sight := (yield from self._look(whole))).blind or sight.obstacles:
                self._seen = sight.obstacles
                return

    def stopped(self) -> None:
        """The arm has come to rest on what ``watch`` saw. If that is against it, it may have been hit."""
        arm = self._body(self._context.inbox.arm.positions)
        if (action := self._memory.action) is not None:
            action.contacts += [box for box in self._seen if _touches(box, arm)]

    @property
    def _is_recent(self) -> bool:
        return self._pauses == self._context.driver.pauses and self._context.inbox.now - self._time < _PERIOD

    @property
    def _tool(self) -> Array:
        return self._state.world.robot.tool_pose(self._context.inbox.arm.positions).position

    def _look(self, whole: Trajectory) -> Waiting[_Sight]:
        context, inbox = self._context, self._context.inbox
        capture = context.camera.live(afresh=self._pauses != context.driver.pauses)
        self._time, self._pauses, self._place = inbox.now, context.driver.pauses, self._tool
        self._quiet, self._cleared = False, None
        planned = self._memory.action.planned if self._memory.action else {}
        see = partial(self._see, whole, inbox.arm.positions, inbox.now + inbox.origin, set(planned))
        sight = yield from inbox.fetch("guards", lambda: see(capture()), to_data, partial(from_data, _Sight))
        if not (sight.blind or sight.obstacles):
            self._quiet, self._cleared, self._seen = sight.quiet, whole, []
            if context.driver.at_rest:
                self._time = inbox.now  # or a slow camera would never give a frame that is recent enough
        return sight

    def _see(
        self, whole: Trajectory, positions: Array, asked: float, handled: set[str], frame: Frame
    ) -> _Sight:
        world, latest = self._state.world, self._memory.latest
        ahead = postures_along(world.robot, whole)
        ahead = ahead[np.abs(ahead - positions).max(axis=1).argmin() :]
        body = self._body(positions)
        moving = list(body)
        if (delay := frame.time - asked) > _FEEDBACK_LAG / 10:
            now = whole.times[np.abs(whole.positions - positions).max(axis=1).argmin()]
            later = np.linspace(0, delay + _FEEDBACK_LAG, 5)[1:]
            moving += [solid for time in later for solid in self._body(whole.at(now + time)[0])]
        if (held := world.held) and (held.partial or held.askew or held.solid.shape.is_rough):
            moving.append(_hull(body[-1], _UNSEEN_PART))
        moving += [_hull(thing.solid) for thing in world.placed if thing.id in handled]
        solids = [thing.solid for thing in world.placed] + [it.solid for it in world.obstacles]
        camera, earlier = world.camera, latest.frame if latest else None
        if world.camera_on_hand and frame.camera_to_base is not None:
            camera, earlier = frame.camera_to_base.shifted(world.offset), None
        solids += () if earlier else world.occupied.boxes
        strange = strange_surfaces(frame, camera, world.table_height, solids, moving, earlier, self._seen)
        if world.held and (action := self._memory.action) and action.unwieldy:  # More of it hangs down.
            strange = replace(strange, points=strange.points[~_hang_from(body[-1], strange.points)])
        # By the time that the path leads there, the camera may have looked away, or the arm may hide it.
        kept = self._glimpsed if world.camera_on_hand else behind_arm(self._glimpsed, frame, camera, body)
        if not strange.blind:
            comes_along = (
                not world.camera_on_hand and world.held and _hang_from(body[-1], strange.points).any()
            )
            strange = replace(strange, points=thinned(np.vstack([kept, strange.points]), _KEPT))
            self._glimpsed = kept if comes_along else strange.points
        if strange.blind or not len(strange.points):
            return _Sight(strange.blind)
        # The base is where it is in any posture, and so can hit nothing.
        pairs = zip(body, self._body(positions + 1.0), strict=True)
        moves = [
            np.abs(now.pose.rotation - other.pose.rotation).max() > _STILL
            or math.dist(now.center, other.center) > _STILL
            for now, other in pairs
        ]
        bodies = (list(compress(self._body(posture), moves)) for posture in ahead[::-2][::-1])
        # Edges come and go from frame to frame, so what has stopped the arm must be well clear to free it.
        room = self._room * (2 if self._seen else 1)
        return _Sight(quiet=False, obstacles=in_the_way(strange.points, bodies, room, world.table_height))

    def _body(self, positions: Array) -> list[Solid]:
        """The robot and all that goes along with its hand, in the world's frame."""
        state, world = self._state, self._state.world
        solids = [
            it.moved(it.pose.shifted(world.offset)) for it in world.robot.solids(positions, state.width)
        ]
        tool = world.robot.tool_pose(positions).shifted(world.offset)
        if (load := state.load) is not None:
            solids.append(load.moved(tool @ load.pose))
        for id in self._phase.moves if isinstance(self._phase, Stroke) else ():
            pushed = _hull(world[id].solid)
            solids.append(pushed.moved(tool @ state.tool.inverse() @ pushed.pose))
        return solids


def next_beat(time: float, period: float) -> float:
    """The next multiple of the period. Guards that keep to such times can share their frames."""
    return round((math.floor(round(time / period, 6)) + 1) * period, 6) if period > 0 else time


def in_the_way(points: Array, bodies: Iterable[Sequence[Solid]], room: float, floor: float) -> list[Solid]:
    """Boxes around the first thing among the points that any of the bodies comes within ``room`` of."""
    some = thinned(points, 1500)
    hit = np.zeros(len(some), bool)
    for body in bodies:
        hit |= least_distance(body, some, room) < room
        if np.count_nonzero(hit) >= _FEWEST:
            return box_cover(some[np.hypot(*(some - some[hit].mean(axis=0))[:, :2].T) < _AROUND], floor)
    return []


def _hang_from(load: Solid, points: Array) -> Array:
    """Which are right under it, and so may be a part of it that was never seen."""
    return np.hypot(*(points - load.center)[:, :2].T) < load.radius + _UNSEEN_PART


def _hull(solid: Solid, margin: float = 0.0) -> Solid:
    """With whatever it contains."""
    x, y, z = (side + 2 * margin for side in solid.shape.size)
    return Solid(Shape(Kind.BOX, (x, y, z), solid.shape.round), solid.pose)


def _touches(box: Solid, arm: Sequence[Solid]) -> bool:
    return bool(signed_distance(box, surface_points(arm)).min() < _TOUCHING)
