"""Turns a transfer into the phases that carry it out."""

from __future__ import annotations

import math
from collections.abc import Iterator

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.seats import Seat
from robostream_bt.geometry.symmetry import Posture, outline, posture
from robostream_bt.memory import TABLE, Thing, World
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.contact import TOUCHING, contains, encloses
from robostream_bt.planning import Grip, Insert, Lift, Move, Open, Program
from robostream_bt.planning.appearances import is_unclear, unseen_reach
from robostream_bt.planning.grasp import Grasp
from robostream_skills.grasping.hand import APPROACH, BUMP, FINGER_ROOM, Hand
from robostream_skills.grasping.touchdown import touchdown
from robostream_skills.motion.reach import backed_off, strain
from robostream_skills.placement.transfer import Transfer, seat_for

_HOVER = 0.03  # m between the fingertips or the load and what is below, where free motions start and end
_NEIGHBOURHOOD = 0.03  # m around an object within which it is lifted above things
_OVERTRAVEL = 0.004  # m past the expected surface that the arm feels for it
_TIP_ROOM = 0.002  # m over that surface at which the fingertips stop, if a low load has felt nothing by then
_EARLY = 0.007  # m before the expected surface at which a touch is still that surface
_SEATED = 0.004  # m over a pocket's floor at which a part is fully in
_LEAST_CUP = 0.045  # m across and high
_ASKEW = 0.04  # m by which the underside of a leaning object may be misjudged
_TOUCH = 6.0  # N: an object has met its support
_BEDDED = 18.0  # N: a cylinder lies on its whole length. One end falling on release would set it rolling
_STEADYING = 1.0  # s for which it then lies between loose fingers, against which any roll dies
_LOWERING = 0.07  # m/s
_CREEPING = 0.005  # m/s where the fingertips, which do not yield as a load does, may touch down before it
_APPROACHING = 0.15  # m/s
_CLOSE = 0.006  # m to a neighbour within which the calibration's error can make an edge catch on it
_PROBE = 0.003  # m by which an object, or the hand, is then shifted
_ROUGH = 0.4  # share of its width by which a rough shape may be wider or narrower than it seems
_SLENDER = 3.0  # times as long as it is wide and high
_SHORT = 0.002  # m short of a grasp at which a bump still leaves a hold
_TIPPED = 0.003  # m: an error along the table becomes one of height when an object is tipped


def programs(world: World, transfer: Transfer) -> Iterator[Program]:
    """The transfer with the hand either way round, the way that strains the arm least first."""
    ways = transfer.either_way_round(world)
    for way in sorted(ways, key=lambda way: max(strain(world.robot, hand.pose) for hand in way.hands)):
        start = () if way.thing is world.held else pick_up(world, way.thing, way.grasp, _swing(way))
        yield (*start, *put_down(world, way), Move("return home"))


def pick_up(world: World, thing: Thing, grasp: Grasp, higher: float = 0.0) -> Program:
    """Come in along the tool's axis, grip, and lift the thing clear of its neighbours, and ``higher``."""
    solid, name = thing.solid, world.name(thing.id)
    touching = in_touch(world, thing.id, solid)
    missed = any(thing.id in failure.objects for failure in world.failures)
    rise = headroom(world, thing.id, solid, solid.bottom) - solid.bottom + _ASKEW * thing.askew
    rise = max(rise, _over_contents(thing)) + unseen_reach(world, thing)
    return (
        Open("open the fingers", grasp.opening),
        Move(f"move above {name}", backed_off(grasp.pose, _standoff(world, thing.id, solid, grasp))),
        touchdown(
            Move(
                f"reach down to {name}",
                grasp.pose,
                True,
                _APPROACHING,
                touching - {TABLE},
                BUMP,
                _SHORT * (1 + grasp.tilted),
                _sidesteps(world, thing, grasp),
            ),
            grasp,
        ),
        Grip(
            f"grip {name}",
            thing.id,
            grasp.width,
            doubt=grasp.doubt + _ROUGH * grasp.width * (solid.shape.is_rough or thing.askew or missed),
        ),
        Lift(f"lift {name}", rise + higher, touching),
    )


def put_down(world: World, transfer: Transfer) -> Program:
    """Lower what is held until it touches, let go, and back off along the tool's axis."""
    thing, end, release, name = transfer.thing, transfer.end, transfer.release, world.name(transfer.thing.id)
    touching = in_touch(world, thing.id, end)
    blocked = "something is in the way"
    if any(encloses(end, other.solid) for other in world.around(end) if other.id != thing.id):
        blocked = f"its rim does not reach down, so {name} may not be hollow or wide enough"
    doubt = _ASKEW if thing.askew else _TIPPED * transfer.tipped
    past = 0.0 if transfer.drop else _OVERTRAVEL + (doubt / 3 if thing.askew else doubt)
    unseen = unseen_reach(world, thing)
    above = headroom(world, thing.id, end, end.bottom) - end.bottom + doubt + unseen + _swing(transfer)
    x, y, z = -release.pose.rotation[:, 2]
    under_tips = Hand(world.robot, release).bottoms.min() - end.bottom
    fingers_first = transfer.tipped and under_tips < doubt
    if world.robot.fingers and not fingers_first and under_tips > 0:
        past = min(past, max(under_tips - _TIP_ROOM, 0.0))
    lower = Move(
        f"lower {name}",
        release.pose.shifted((0, 0, -past)),
        True,
        _CREEPING if fingers_first else _LOWERING,
        touching,
        _BEDDED if _rolls(end) and not fingers_first else _TOUCH,
        _OVERTRAVEL + _EARLY + 2 * doubt + unseen,
        _probes(world, thing.id, end, release.pose),
        blocked,
    )
    if seat := seat_for(world, thing, end):
        lower = _insertion(lower, seat, name)
    return (
        Move(f"carry {name}", release.pose.shifted((0, 0, above - transfer.drop))),
        lower,
        Open(f"let go of {name}", release.opening, _STEADYING * (_rolls(end) or _may_roll(thing))),
        Lift("withdraw", _standoff(world, thing.id, end, release) + _OVERTRAVEL, touching, (x, y, z)),
    )


def _insertion(lower: Move, seat: Seat, name: str) -> Insert:
    depth, slack = seat.solid.height + _OVERTRAVEL, _OVERTRAVEL + min(_SEATED, seat.solid.height / 2)
    why = (
        "its hole may be too small for the peg" if seat.is_peg else "it may be too large, or the pocket taken"
    )
    label, pose, touching = f"insert {name}", lower.pose, lower.touching
    return Insert(label, pose, True, _LOWERING, touching, _TOUCH, slack, blocked=why, depth=depth)


def _over_contents(thing: Thing) -> float:
    """What looks solid may be an upturned cup. It must clear all that it could hide before it goes aside."""
    solid = thing.solid
    roomy = could_be_cup(solid) and min(*outline(solid), solid.height) > _LEAST_CUP
    return solid.height + _HOVER / 2 if roomy and not thing.lifted else 0.0


def _rolls(solid: Solid) -> bool:
    return solid.shape.round and posture(solid) is Posture.LYING


def _may_roll(thing: Thing) -> bool:
    return thing.solid.shape.is_rough and is_unclear(thing) and not cavities(thing.solid)


def _standoff(world: World, id: str, solid: Solid, grasp: Grasp) -> float:
    """How far back along its axis the hand is free of the object and its neighbours."""
    if grasp.tilted:
        return APPROACH
    return float(headroom(world, id, solid, solid.top) - grasp.pose.position[2] + 0.01)


def _swing(transfer: Transfer) -> float:
    """How much higher an object is carried, so that it can be tipped over on the way, or may droop.

    Where the weight of a long, rough shape lies is a guess.
    """
    end = transfer.end
    if end.shape.is_rough and max(outline(end)) > _SLENDER * max(min(outline(end)), end.height):
        return max(outline(end)) / 2
    return max(end.shape.size) / 3 * transfer.tipped


def _probes(world: World, id: str, end: Solid, tool: Pose) -> tuple[tuple[float, float], ...]:
    """Where to try if an edge catches on something close: first along the line that the fingers close on."""
    near = [other.solid for other in world.around(end, _CLOSE) if other.id != id]
    if not any(
        other.top > end.bottom + TOUCHING and other.footprint.distance(end.footprint) < _CLOSE
        for other in near
    ):
        return ()
    closing = math.atan2(tool.rotation[1, 1], tool.rotation[0, 1])
    turns = [closing + eighths * math.pi / 4 for eighths in (0, 4, 2, 6, 1, 3, 5, 7)]
    return tuple((_PROBE * math.cos(turn), _PROBE * math.sin(turn)) for turn in turns)


def _sidesteps(world: World, thing: Thing, grasp: Grasp) -> tuple[tuple[float, float], ...]:
    """Where to try if the hand bumps on its way down: away from each neighbour that it only just clears."""
    if grasp.tilted:
        return ()
    hand = Hand(world.robot, grasp, FINGER_ROOM + _CLOSE)
    others = (other.solid for other in world.near(grasp.pose.position, hand.radius) if other.id != thing.id)
    close = (solid for solid in others if not contains(solid, thing.solid) and hand.meets([solid]))
    offsets = ((grasp.pose.position - solid.center)[:2] for solid in close if solid.top > hand.bottoms.min())
    turns = [math.atan2(y, x) for x, y in offsets]
    return tuple((_PROBE * math.cos(turn), _PROBE * math.sin(turn)) for turn in turns)


def headroom(world: World, id: str, solid: Solid, at_least: float) -> float:
    """The height above a place from which the arm can move freely."""
    near = [other.solid for other in world.around(solid, _NEIGHBOURHOOD) if other.id != id]
    tops = [other.top for other in near if other.footprint.distance(solid.footprint) < _NEIGHBOURHOOD]
    return max([at_least, *tops]) + _HOVER


def in_touch(world: World, id: str, solid: Solid) -> frozenset[str]:
    """The object, what it stands on, in or over, and what stands right against it."""
    near = [other for other in world.around(solid, TOUCHING) if other.solid.shape.kind is not Kind.MARKER]
    return frozenset(
        {id, TABLE, *(other.id for other in near if other.solid.footprint.distance(solid.footprint) < 0.002)}
    )
