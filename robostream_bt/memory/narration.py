"""Puts the state of objects, and changes to it, into words."""

from __future__ import annotations

from robostream_bt.memory.contact import contains
from robostream_bt.memory.containers import opens_on_joint, shut_in, state_of
from robostream_bt.memory.events import EventKind
from robostream_bt.memory.world import TABLE, Presence, Thing, World


def whereabouts(world: World, thing: Thing) -> str:
    """Such as "on red cube", "on the table, under brown cup" or "in brown drawer, which is closed"."""
    if not thing.placed:
        return "in the gripper" if thing.presence is Presence.HELD else "nowhere in view"
    if thing.askew:
        return "leaning on something"
    if opens_on_joint(thing):
        return state_of(world, thing)
    if container := shut_in(world, thing):
        name, state = world.name(container.id), state_of(world, container)
        return f"far back in {name}" if state == "open" else f"in {name}, which is {state}"
    if thing.supports in ((), (TABLE,)):
        text = "on the table" if thing.supports else "on something unseen"
    else:
        word = "in" if contains(world[thing.supports[0]].solid, thing.solid) else "on"
        text = f"{word} {' and '.join(map(world.name, thing.supports))}"
    return f"{text}, under {world.name(thing.cover)}" if thing.cover else text


def sentence(kind: EventKind, world: World, thing: Thing) -> str:
    name, where = world.name(thing.id), whereabouts(world, thing)
    blocker = world.name(thing.hidden_by) if thing.hidden_by else "something in front of the camera"
    return {
        EventKind.APPEARED: f"{name} appeared {where}",
        EventKind.MOVED_AS_PLANNED: f"{name} moved as planned and is {where}",
        EventKind.MOVED_UNEXPECTEDLY: f"{name} moved unexpectedly and is {where}",
        EventKind.COLLIDED: f"{name} was knocked and is {where}",
        EventKind.OCCLUDED: f"{name} is hidden by {blocker}",
        EventKind.REVEALED: f"{name} is in view again, {where}",
        EventKind.DISAPPEARED: f"{name} is not where it should be, and nowhere in view",
    }[kind]


def inventory(world: World) -> str:
    """The end of a message about a name that fits nothing."""
    there = (pair for pair in world.things.items() if pair[1].presence is not Presence.LOST)
    names = [world.name(id) + _also(thing) for id, thing in there]
    names += [f"the place '{place.name}'" for place in world.cell.places]
    return f"there is: {', '.join(names)}" if names else "the table is empty"


def _also(thing: Thing) -> str:
    return f" ({thing.names.fitting[0]})" if thing.names and thing.names.fitting else ""
