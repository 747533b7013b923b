"""Finds the towers in a world, and the one that a speaker means."""

from __future__ import annotations

import networkx as nx

from robostream_bt.errors import InputError
from robostream_bt.goals.instructions.discourse import Discourse, Group
from robostream_bt.goals.ranks import ranked
from robostream_bt.language.selector import Ranking, Selector
from robostream_bt.memory import World, inventory
from robostream_bt.relations.knowledge import Knowledge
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


def find_tower(talk: Discourse, tower: Selector, former: bool) -> Group:
    """A tower that stands now, or with ``former`` the one that stood, as in "rebuild the tower"."""
    spoken = [group.ids for group in talk.recent if group.tower and not tower.plural and not tower.rankings][
        :1
    ]
    now, first = towers(talk.world), towers(talk.start)
    sources = (first,) if tower.original else (spoken, first, now) if former else (now, spoken, first)
    if not (options := next(filter(None, sources), [])):
        raise InputError(f"nothing in view fits '{tower}', as nothing is stacked; {inventory(talk.start)}")
    if tower.plural:
        return Group(tuple(id for column in options for id in column))
    for ranking in tower.rankings:
        options = _pick(talk.world, options, ranking)
    for group in talk.recent:
        options = [ids for ids in options if group.ids[0] in ids] or options
    if len(options) > 1:
        listing = "; ".join(", ".join(map(talk.start.name, ids)) for ids in options)
        raise InputError(f"'{tower}' fits several: {listing}. Which one? Add a word such as left or taller")
    return Group(options[0], tower=True)


def _pick(world: World, options: list[Column], ranking: Ranking) -> list[Column]:
    """A tower is as tall, or as large, as its top is high. It stands where its foot does."""
    by_top = ranking.measure in ("top", "bottom", "level", "height", "size")
    ranking = Ranking("top", ranking.sign, ranking.rank) if by_top else ranking
    ends = [world[ids[-1 if by_top else 0]] for ids in options]
    picked, _, _ = ranked(Knowledge(world, acting=True), ends, ranking, None, 1)
    if not picked:
        raise InputError(f"no tower is the {ranking} one")
    return [ids for ids in options if any(thing.id in ids for thing in picked)]
