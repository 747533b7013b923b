"""The skill that presses a button."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Kind
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.planning import (
    Argument,
    Directive,
    Lift,
    Move,
    Open,
    Program,
    Refusal,
    Skill,
    Stroke,
)
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot.model import FINGERTIP
from robostream_skills.grasping.free_grasps import has_room
from robostream_skills.grasping.hand import BUMP
from robostream_skills.grasping.pick_checks import no_room
from robostream_skills.grasping.sampler import downward
from robostream_skills.motion.reach import home_heading
from robostream_skills.placement.stability import has_flat_top
from robostream_skills.preconditions import CLEAR, HAND_EMPTY, REACHABLE, on_object

_HOVER = 0.03  # m above the top and its neighbours, where free motions start and end
_DOUBT = 0.008  # m by which the top may be higher or lower than it looks
_LEAST_TRAVEL, _MOST_TRAVEL = 0.002, 0.012  # m: less is the arm's own give, and more must be declared
_TOUCH, _PRESS = 1.2, 15.0  # N
_AGAIN = 0.003  # m above the first touch from which it feels again
_DOWNWARD = math.cos(math.radians(15))
_FEELING = 0.012  # m/s


def _pressable(world: World, thing: Thing) -> Refusal | None:
    if (joint := thing.joint) and joint.sprung and not (joint.slides and joint.axis[2] < -_DOWNWARD):
        return Refusal(f"{world.name(thing.id)} does not give way downwards", (thing.id,))
    if has_flat_top(thing.solid) and thing.solid.shape.kind not in (Kind.TRAY, Kind.MARKER):
        return None
    return Refusal(f"{world.name(thing.id)} has no raised, flat top to press", (thing.id,))


def _hands(world: World, thing: Thing) -> list[Grasp]:
    """The closed hand with its fingertips on the middle of the top, with the wrist turned least first."""
    x, y, _ = thing.solid.center
    point, easiest = (
        np.array([x, y, thing.solid.top + FINGERTIP]),
        home_heading(world.robot) + math.atan2(y, x),
    )
    tools = [downward(point, easiest + math.radians(turn)) for turn in (0, 45, -45, 90, -90)]
    return [Grasp(tool, 0.0, 0.0) for tool in tools]


def _has_room(world: World, thing: Thing) -> Refusal | None:
    hands = _hands(world, thing)
    if any(has_room(world, thing, hand) for hand in hands):
        return None
    return no_room(world, thing, hands, f"press {world.name(thing.id)}")


def _programs(world: World, directive: Directive) -> Iterator[Program]:
    """The camera cannot measure a few millimetres of travel, so the arm first feels for the top.

    It does so twice: after a false touch, the air above a solid block would seem to give way.
    """
    thing = world[directive["object"]]
    name, touching = world.name(thing.id), frozenset({thing.id, *thing.supports, TABLE})
    rise = max(other.solid.top for other in world.around(thing.solid, _HOVER)) - thing.solid.top + _HOVER
    sprung = thing.joint.travel + _LEAST_TRAVEL if thing.joint and thing.joint.sprung else 0.0
    travel = max(_MOST_TRAVEL, sprung)
    for tool in (hand.pose for hand in _hands(world, thing) if has_room(world, thing, hand)):
        feel = Stroke(
            f"feel for {name}",
            tool.shifted((0, 0, -_DOUBT)),
            _TOUCH,
            _FEELING,
            touching,
            slack=math.inf,
            unmet="the fingers met nothing where its top should be",
            must_feel=True,
        )
        yield (
            Open("close the fingers", 0.0),
            Move(f"move above {name}", tool.shifted((0, 0, rise))),
            Move(f"reach down to {name}", tool.shifted((0, 0, _DOUBT)), True, contact_limit=BUMP),
            feel,
            Lift("back off", _AGAIN, touching),
            replace(
                feel, least=_AGAIN / 2, blocked="the force on the tool is too unsteady to feel a touch by"
            ),
            Stroke(
                f"press {name}",
                tool.shifted((0, 0, -_DOUBT - travel)),
                _PRESS,
                _FEELING,
                touching,
                slack=math.inf,
                least=_LEAST_TRAVEL,
                blocked="it does not give way, so it is no button, or is stuck",
                unmet="it gave way further than a button does",
                must_feel=True,
                presses=thing.id,
            ),
            Lift(f"release {name}", rise + _DOUBT + travel, touching),
            Move("return home"),
        )


def _pressed(directive: Directive) -> Relation:
    return Relation("pressed", directive.values)


PRESS = Skill(
    "press",
    "Press a button down to its stop, and let it come up again.",
    (Argument("object"),),
    preconditions=(
        on_object("pressable", _pressable),
        HAND_EMPTY,
        CLEAR,
        REACHABLE,
        on_object("room for the hand", _has_room, costly=True),
    ),
    effect=lambda world, directive: replace(
        world, completed_actions=world.completed_actions | {_pressed(directive)}
    ),
    programs=_programs,
    expected=lambda world, directive: [_pressed(directive)],
    achieves=lambda world, relation: relation.arguments if relation.name == "pressed" else None,
    moves=lambda world, directive: None,
)
