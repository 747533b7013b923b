"""Turns a transfer into the phases that carry it out."""

from __future__ import annotations

import math
from collections.abc import Iterator

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.memory import TABLE, World
from robostream_bt.memory.contact import TOUCHING, encloses
from robostream_bt.planning import Grip, Lift, Move, Open, Phase, Program
from robostream_skills.grasps import home_heading
from robostream_skills.transfer import Transfer

_HOVER = 0.03  # m between the fingertips or the load and what is below, where free motions start and end
_NEIGHBOURHOOD = 0.03  # m around an object within which it is lifted above things
_OVERTRAVEL = 0.004  # m past the expected surface that the arm feels for it
_EARLY = 0.007  # m before the expected surface at which a touch is still that surface
_ASKEW = 0.04  # m by which the underside of a leaning object may be misjudged
_TOUCH = 6.0  # N: an object has met its support
_BUMP = 20.0  # N: a finger has met something
_LOWERING = 0.07  # m/s
_APPROACHING = 0.15  # m/s
_CLOSE = 0.006  # m to a neighbour within which the calibration's error can make an edge catch on it
_PROBE = 0.003  # m by which an object is then shifted
_WRIST_RANGE = math.radians(150)  # how far the wrist turns either way from where it is at home
_HALF_TURN = Pose.at((0, 0, 0), math.pi)


def programs(world: World, transfer: Transfer) -> Iterator[Program]:
    """The transfer with the hand either way round, the way that twists the wrist least first."""
    pairs = [(transfer.grasp.pose, transfer.release.pose)]
    if transfer.thing is not world.held:
        pairs.append((transfer.grasp.pose @ _HALF_TURN, transfer.release.pose @ _HALF_TURN))
    for pick, release in sorted(pairs, key=lambda pair: max(_twist(world, pose) for pose in pair)):
        if transfer.thing is world.held:
            yield (*_put_down(world, transfer, release), Move("return home"))
        elif max(_twist(world, pick), _twist(world, release)) < _WRIST_RANGE:
            yield (
                *_pick_up(world, transfer, pick),
                *_put_down(world, transfer, release),
                Move("return home"),
            )


def _twist(world: World, tool: Pose) -> float:
    closing = math.atan2(tool.rotation[1, 1], tool.rotation[0, 1])
    return abs(wrap(closing - math.atan2(tool.position[1], tool.position[0]) - home_heading(world.robot)))


def _pick_up(world: World, transfer: Transfer, tool: Pose) -> list[Phase]:
    thing, grasp, name = transfer.thing, transfer.grasp, world.name(transfer.thing.id)
    above = tool.shifted(
        (0, 0, _headroom(world, thing.id, thing.solid, thing.solid.top) - tool.position[2] + 0.01)
    )
    return [
        Open("open the fingers", grasp.opening),
        Move(f"move above {name}", above),
        Move(
            f"reach down to {name}",
            tool,
            True,
            _APPROACHING,
            _in_touch(world, thing.id, thing.solid) - {TABLE},
            _BUMP,
            0.002,
        ),
        Grip(f"grip {name}", thing.id, grasp.width),
        Lift(
            f"lift {name}",
            _headroom(world, thing.id, thing.solid, thing.solid.bottom)
            - thing.solid.bottom
            + _ASKEW * thing.askew,
            _in_touch(world, thing.id, thing.solid),
        ),
    ]


def _put_down(world: World, transfer: Transfer, tool: Pose) -> list[Phase]:
    thing, end, name = transfer.thing, transfer.end, world.name(transfer.thing.id)
    touching = _in_touch(world, thing.id, end)
    blocked = "something is in the way"
    if any(encloses(end, other.solid) for other in world.around(end) if other.id != thing.id):
        blocked = f"its rim does not reach down, so {name} may not be hollow or wide enough"
    doubt = _ASKEW if thing.askew else 0.0
    return [
        Move(
            f"carry {name}",
            tool.shifted((0, 0, _headroom(world, thing.id, end, end.bottom) - end.bottom + doubt)),
        ),
        Move(
            f"lower {name}",
            tool.shifted((0, 0, -_OVERTRAVEL - doubt / 3)),
            True,
            _LOWERING,
            touching,
            _TOUCH,
            _OVERTRAVEL + _EARLY + 2 * doubt,
            _probes(world, thing.id, end, tool),
            blocked,
        ),
        Open(f"let go of {name}", transfer.release.opening),
        Lift(
            "withdraw",
            _headroom(world, thing.id, end, end.top) - tool.position[2] + 0.01 + _OVERTRAVEL,
            touching,
        ),
    ]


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


def _headroom(world: World, id: str, solid: Solid, at_least: float) -> float:
    """The height above a place from which the arm can move freely."""
    near = [other.solid for other in world.around(solid, _NEIGHBOURHOOD) if other.id != id]
    tops = [other.top for other in near if other.footprint.distance(solid.footprint) < _NEIGHBOURHOOD]
    return max([at_least, *tops]) + _HOVER


def _in_touch(world: World, id: str, solid: Solid) -> frozenset[str]:
    """The object, what it stands on, in or over, and what stands right against it."""
    near = [other for other in world.around(solid, TOUCHING) if other.solid.shape.kind is not Kind.MARKER]
    return frozenset(
        {id, TABLE, *(other.id for other in near if other.solid.footprint.distance(solid.footprint) < 0.002)}
    )
