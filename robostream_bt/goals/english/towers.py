"""Finds the towers in a world, and the one that a speaker means."""

from __future__ import annotations

import networkx as nx

from robostream_bt.errors import InputError
from robostream_bt.goals import naming
from robostream_bt.goals.english.discourse import Discourse, Group
from robostream_bt.goals.english.meaning import Tower
from robostream_bt.memory import World
from robostream_bt.relations.support import stands_on

Column = tuple[str, ...]


def towers(world: World) -> list[Column]:
    """Each set of objects that stand on one another, bottom first. Trays and markers are no part of one."""
    graph = nx.Graph((thing.id, base.id) for thing in world.placed for base in stands_on(world, thing))
    return [from_bottom(world, tuple(ids)) for ids in nx.connected_components(graph)]


def from_bottom(world: World, ids: Column) -> Column:
    return tuple(sorted(ids, key=lambda id: (world[id].solid.bottom, id)))


def above(world: World, id: str) -> list[str]:
    """Everything that an object bears, directly or not."""
    return list(
        dict.fromkeys(up for load in world.resting_on(id) for up in (load.id, *above(world, load.id)))
    )


def find_tower(talk: Discourse, tower: Tower, former: bool) -> Group:
    """A tower that stands now, or with ``former`` the one that stood, as in "rebuild the tower"."""
    spoken = [group.ids for group in talk.recent if group.tower and not tower.plural and not tower.words][:1]
    now, first = towers(talk.world), towers(talk.start)
    sources = (first,) if tower.original else (spoken, first, now) if former else (now, spoken, first)
    if not (options := next(filter(None, sources), [])):
        raise InputError(
            f"nothing in view fits '{tower}', as nothing is stacked; {naming.inventory(talk.start)}"
        )
    if tower.plural:
        return Group(tuple(id for column in options for id in column))
    for word in tower.words:
        options = _pick(talk.world, options, word)
    for group in talk.recent:
        options = [ids for ids in options if group.ids[0] in ids] or options
    if len(options) > 1:
        listing = "; ".join(", ".join(map(talk.start.name, ids)) for ids in options)
        raise InputError(f"'{tower}' fits several: {listing}. Which one? Add a word such as left or taller")
    return Group(options[0], tower=True)


def _pick(world: World, options: list[Column], word: str) -> list[Column]:
    if word.startswith(("tall", "short", "high", "low", "big", "large", "small")):
        word = "lowest" if word.startswith(("short", "low", "small")) else "highest"
        heights = [world[ids[-1]].solid.top * (1 if word == "highest" else -1) for ids in options]
        return [
            ids for ids, height in zip(options, heights, strict=True) if height > max(heights) - naming.TIE
        ]
    feet = naming.pick(world, [world[ids[0]] for ids in options], word)
    return [ids for ids in options if ids[0] in {foot.id for foot in feet}]
