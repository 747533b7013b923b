"""The relations of drawers and of vessels with lids."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.goals.meaning import Meaning
from robostream_bt.memory import Relation, World
from robostream_bt.memory.containers import (
    can_open,
    contents,
    drawer_of,
    is_closed,
    is_lid,
    is_open,
    is_vessel,
)

MEANINGS = {
    "open": Meaning(
        "open(A)",
        "the drawer A is pulled out, or the vessel A has no lid on",
        lambda w, a: is_open(w, w[a]),
        roles={0: can_open},
        excludes=lambda w, own, other: _shuts(w, other) == _shuts(w, replace(own, name="closed")),
    ),
    "closed": Meaning(
        "closed(A)",
        "the drawer A is shut, or the vessel A has its lid on",
        lambda w, a: is_closed(w, w[a]),
        roles={0: can_open},
    ),
}


def before_shutting(world: World, relation: Relation) -> tuple[str, ...]:
    """If the relation shuts something: the objects that the stage wants in it, or that are in it now."""
    if (container := _shuts(world, relation)) is None:
        return ()
    inside = {container, *(thing.id for thing in contents(world, world[container]))}
    concerned = [other for other in world.intent if not inside.isdisjoint(other.arguments)]
    return tuple(other.arguments[0] for other in concerned if _shuts(world, other) is None)


def _shuts(world: World, relation: Relation) -> str | None:
    """The id of the drawer or vessel that is closed where the relation holds."""
    first, last = world.things.get(relation.arguments[0]), world.things.get(relation.arguments[-1])
    lidded = relation.name == "on" and first and last and is_lid(first) and is_vessel(last)
    if last is None or not (lidded or relation.name == "closed"):
        return None
    return (drawer_of(world, last) or last).id
