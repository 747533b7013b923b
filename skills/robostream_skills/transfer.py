"""Works out how one object gets from where it is to a destination: the grasp, the spot and the turn."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING, contains, encloses
from robostream_skills.grasps import Grasp, crowding, enters_keep_out, grasps, widths

RELEASE_OPENING = 0.012  # m by which the fingers open to let go
_BRUSH = 0.002  # m by which two fitted outlines may overlap and still be side by side


@dataclass(frozen=True, eq=False)
class Transfer:
    """The thing, the grasp where it stands (or as it is held), and the solid that it ends as."""

    thing: Thing
    grasp: Grasp
    end: Solid

    @property
    def release(self) -> Grasp:
        """The hand as it lets go."""
        pose = self.end.pose @ self.thing.solid.pose.inverse() @ self.grasp.pose
        return Grasp(pose, self.grasp.width, min(self.grasp.opening, self.grasp.width + RELEASE_OPENING))


def occupants(world: World, thing: Thing, end: Solid) -> list[Thing]:
    """What is in the place that the thing would take, or above it."""
    near = [
        other
        for other in world.around(end)
        if other.id != thing.id
        and other.solid.top > end.bottom + TOUCHING
        and other.solid.shape.kind is not Kind.MARKER
    ]
    if not near:
        return []
    inner = end.footprint.buffer(-_BRUSH)
    return [
        other
        for other in near
        if inner.intersects(other.solid.footprint)
        and not contains(other.solid, end)
        and not encloses(end, other.solid)
    ]


def possible_grasps(world: World, thing: Thing) -> list[Grasp]:
    """The grasps that the gripper is wide enough for; or the one that it has, if it holds the thing."""
    if thing is not world.held or world.grip is None:
        return world.memo(("grasps", thing.id), lambda: list(grasps(world, thing.solid)))
    pose = thing.solid.pose @ world.grip
    x, y, _ = pose.rotation[:, 1]
    _, width = min(widths(world, thing.solid), key=lambda side: abs(math.sin(side[0] - math.atan2(y, x))))
    return [Grasp(pose, width, min(width + RELEASE_OPENING, world.robot.max_width))]


def has_room(world: World, thing: Thing, grasp: Grasp) -> bool:
    return not crowding(world, grasp, thing.id) and not enters_keep_out(world, grasp)


def free_grasps(world: World, thing: Thing) -> Iterator[Grasp]:
    """The grasps for which the hand has room."""
    for grasp in possible_grasps(world, thing):
        roomy = partial(has_room, world, thing, grasp)
        if thing is world.held or world.memo(grasp, roomy):
            yield grasp


def likenesses(end: Solid) -> list[Solid]:
    """The solid turned in each way that leaves it looking the same, least turn first."""
    step = period(end) or math.pi / 6
    turns = sorted(
        (-wrap(n * step) for n in range(round(math.tau / step))), key=lambda t: (round(abs(t), 6), t)
    )
    return [end.moved(end.pose.turned(turn)) if turn else end for turn in turns]


def transfers(world: World, thing: Thing, ends: Iterable[Solid]) -> Iterator[Transfer]:
    """The ways in which the hand has room both to pick the thing up and to let it go, best first."""
    for end in ends:
        turned = likenesses(end)
        for grasp in free_grasps(world, thing):
            for likeness in turned:
                transfer = Transfer(thing, grasp, likeness)
                if has_room(world, thing, transfer.release):
                    yield transfer
