"""Works out how one object gets from where it is to a destination: the grasp, the spot and the turn."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, product

import numpy as np

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.seats import Seat, seat_under
from robostream_bt.geometry.symmetry import period, turn_between
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING, contains, encloses
from robostream_bt.planning.grasp import Grasp
from robostream_skills.grasping.free_grasps import RELEASE_OPENING, free_grasps, free_tipping_grasps, has_room
from robostream_skills.grasping.hand import FINGER_ROOM, Hand
from robostream_skills.grasping.sampler import crowding, is_a_stretch
from robostream_skills.motion.reach import backed_off, reaches, stretch
from robostream_skills.placement.spots import standing

_BRUSH = 0.002  # m by which two fitted outlines may overlap and still be side by side
_DROP = 0.12  # m that an object may fall into a vessel that is too deep and narrow for the hand
_SMALL_DROP = 0.008  # m: the same for a shallow one that is too narrow for the fingers
_SQUAT_DROP = 0.02  # m: the same there for what is no taller than it is wide
_EASY_TURN = math.radians(46)  # as far as a cube ever turns; search solves no pose for such a carry
_TIPPING_GRASPS = 10  # that are tried at each destination


@dataclass(frozen=True, eq=False)
class Transfer:
    """The thing, the grasp where it stands (or as it is held), and the solid that it ends as.

    Attributes:
        drop: how far above that it is let go.
    """

    thing: Thing
    grasp: Grasp
    end: Solid
    drop: float = 0.0

    @cached_property
    def release(self) -> Grasp:
        """The hand as it lets go."""
        pose = self.end.pose.shifted((0, 0, self.drop)) @ self.thing.solid.pose.inverse() @ self.grasp.pose
        return Grasp(pose, self.grasp.width, min(self.grasp.opening, self.grasp.width + RELEASE_OPENING))

    @property
    def feeling(self) -> Grasp:
        """The hand as low as it may go. Only a tilted one can then be right over a neighbour."""
        return self.release.lowered(TOUCHING * self.release.tilted)

    @property
    def floor(self) -> float:
        """The height below which nothing is in the hand's way, as the thing would touch first."""
        return self.end.bottom + FINGER_ROOM

    @property
    def hands(self) -> tuple[Grasp, Grasp]:
        return self.grasp, self.release

    @property
    def tipped(self) -> bool:
        return is_tipped(self.thing.solid, self.end)

    @property
    def easy(self) -> bool:
        """Whether the hand points down and turns so little that only its places decide what it reaches."""
        return not self.grasp.tilted and self.grasp.pose.angle_to(self.release.pose) < _EASY_TURN

    def either_way_round(self, world: World) -> Iterator[Transfer]:
        """Itself and itself with the fingers exchanged, so far as the arm can reach them."""
        held = self.thing is world.held
        for way in (self,) if held else (self, replace(self, grasp=self.grasp.exchanged)):
            if all(reaches(world, hand.pose) for hand in way.hands[held:]):
                yield way


def is_tipped(start: Solid, end: Solid) -> bool:
    """Whether a solid has been brought onto another side."""
    return bool(start.pose.rotation[2] @ end.pose.rotation[2] < 0.999)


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


def seat_for(world: World, thing: Thing, end: Solid) -> Seat | None:
    """The pocket or the peg that the thing would be in or on there."""
    racks = (it.solid for it in world.around(end) if it.solid.shape.seats and it.id != thing.id)
    return next((seat_under(rack, end) for rack in racks if contains(rack, end)), None)


def likenesses(end: Solid) -> list[Solid]:
    """The solid turned in each way that leaves it looking the same, least turn first."""
    step = period(end) or math.pi / 6
    turns = sorted(
        (-wrap(n * step) for n in range(round(math.tau / step))), key=lambda t: (round(abs(t), 6), t)
    )
    return [end.moved(end.pose.turned(turn)) if turn else end for turn in turns]


def transfers(world: World, thing: Thing, ends: Iterable[Solid]) -> Iterator[Transfer]:
    """The ways with room and reach both to pick the thing up and to let it go, best first."""
    for end in ends:
        for way in candidates(world, thing, end):
            if can_let_go(world, way) and (way.easy or any(way.either_way_round(world))):
                yield way


def candidates(world: World, thing: Thing, end: Solid) -> Iterator[Transfer]:
    """The transfers to one place with a grasp that is free, whatever the hand meets as it lets go."""
    if is_tipped(thing.solid, end):
        for tip, grasp in islice(free_tipping_grasps(world, thing, end), _TIPPING_GRASPS):
            there = standing(tip.solid, end.center, end.bottom, turn_between(tip.solid, end))
            ways = map(partial(Transfer, thing, grasp), likenesses(there))
            yield from sorted(ways, key=lambda way: stretch(world.robot, way.release.pose))
        return
    turned = likenesses(end)
    exact = seat_for(world, thing, end) is not None  # There, it must not have turned in the fingers.
    for grasp in (it for it in free_grasps(world, thing) if not (exact and it.doubt)):
        alike = (Transfer(thing, grasp, like) for like in turned)
        yield from sorted(alike, key=partial(_ends_stretched, world)) if grasp.tilted else alike
    around = (other.solid for other in world.around(end) if not other.solid.shape.seats)
    squat = end.height < min(end.shape.size) + TOUCHING  # so that it lands as it is let go
    for vessel in (solid for solid in around if contains(solid, end)):
        deep = vessel.top > end.top - TOUCHING and not vessel.shape.framed
        for fingers, grasp in product((False, True), free_grasps(world, thing)):
            most = _DROP if deep or not fingers else _SQUAT_DROP if squat else _SMALL_DROP
            if 0 < (drop := _to_clear(world, Transfer(thing, grasp, end), vessel.top, fingers)) <= most:
                yield from (Transfer(thing, grasp, like, drop) for like in turned)


def _ends_stretched(world: World, transfer: Transfer) -> bool:
    """A hand that leans outwards needs yet more reach to back off."""
    x, y, z = backed_off(transfer.release.pose).position
    return is_a_stretch(world, np.array([x, y]), z)


def can_let_go(world: World, transfer: Transfer) -> bool:
    thing, hand = transfer.thing, transfer.release
    if not has_room(world, thing, hand):
        return False
    below = crowding(world, transfer.feeling, thing.id, transfer.floor) if hand.tilted else []
    return all(contains(other.solid, transfer.end) for other in below)  # its own tray it may brush


def _to_clear(world: World, transfer: Transfer, rim: float, fingers: bool) -> float:
    """How much higher the hand must be for its palm, and perhaps its ``fingers``, to stay above a rim."""
    hand = Hand(world.robot, transfer.release)
    return rim + 2 * FINGER_ROOM - float(np.min(hand.bottoms[hand.palm | fingers]))
