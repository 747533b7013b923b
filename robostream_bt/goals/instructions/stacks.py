"""The relations that build a tower, and that take one apart."""

from __future__ import annotations

import math
from dataclasses import replace

from robostream_bt.errors import InputError
from robostream_bt.goals.instructions.destinations import destination, is_matching, named_bases
from robostream_bt.goals.instructions.discourse import Destination, Discourse, Group
from robostream_bt.goals.instructions.exchange import resting
from robostream_bt.goals.instructions.placements import (
    arrange,
    column,
    note,
    put,
    stable_order,
)
from robostream_bt.goals.instructions.reference import Role, resolve
from robostream_bt.goals.instructions.towers import Column, above, from_bottom, towers
from robostream_bt.language.instructions.clauses import TOWER, Put, Stack, Unstack
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.memory import START, TABLE, Relation, World
from robostream_bt.relations.support import is_tray, stands_on


def stack(talk: Discourse, clause: Stack) -> list[Relation]:
    if len(clause.places) > 1 or len(set(clause.orders)) > 1:
        raise NotUnderstoodError("cannot understand a tower with two places or two orders")
    if (
        clause.things
        and clause.places
        and is_matching(clause.places[0])
        and not (clause.orders or clause.layers)
    ):
        return put(talk, Put(clause.things, clause.places))
    group, pins = _members(talk, clause)
    as_before = clause.again and not (clause.places or clause.layers or "reverse" in clause.orders)
    if as_before and (structure := _former_structure(talk, group)):
        talk.note(group)
        return structure
    ids = _pinned(_ordered(talk, clause, group), pins)
    if clause.size not in (0, len(ids)) or (clause.orders and len(ids) < 2):
        raise NotUnderstoodError(f"cannot tell which objects make the tower; it names {len(ids)}")
    tower = Group(ids, tower=len(ids) > 1, listed=True)
    ends = [destination(talk, where, tower) for where in clause.places]
    if not ends and len(ids) < 2:
        raise NotUnderstoodError(f"cannot tell what to stack {talk.start.name(ids[0])} on")
    relations = arrange(talk, tower, ends[0]) if ends else [*_footing(talk, clause, ids), *column(ids)]
    note(talk, tower, ends)
    return relations


def unstack(talk: Discourse, clause: Unstack) -> list[Relation]:
    """All that stands on another block goes to the table. What is at the bottom stays where it is."""
    group, world = resolve(talk, clause.things), talk.world
    ids = tuple({up for id in group.ids for up in (id, *above(world, id))})
    raised = [id for id in reversed(from_bottom(world, ids)) if stands_on(world, world[id])]
    group = _stacked_part(world, clause.things, group)
    whole = [ids for ids in towers(world) if set(ids) == set(group.ids)]
    talk.note(replace(group, ids=whole[0], tower=True, listed=False) if whole else group)
    return [Relation("on", (id, TABLE)) for id in raised] or [
        resting(world, id, world[id].supports) for id in group.ids
    ]


def _stacked_part(world: World, mention: Selector | None, group: Group) -> Group:
    """In "unstack the blocks" or "the blocks in reverse order", those of the one tower are meant."""
    within = [ids for ids in towers(world) if set(ids) <= set(group.ids)]
    loosely = mention is not None and mention.is_description and not (mention.every or mention.count)
    return replace(group, ids=within[0]) if loosely and len(within) == 1 else group


def _members(talk: Discourse, clause: Stack) -> tuple[Group, dict[str, str]]:
    """The tower's objects, and the level of those that are given one."""
    taken = named_bases(talk, clause.places)
    whole = resolve(talk, clause.things, Role(taken=taken, former=clause.again)) if clause.things else None
    if whole and (clause.again or {"same", "original", "reverse"} & set(clause.orders)):
        whole = _stacked_part(talk.start, clause.things, whole)
    members = whole.ids if whole else ()
    fitting = (lambda thing: thing.id in members) if members else None
    levels: dict[str, str] = {}
    for layer in clause.layers:
        found = resolve(talk, layer.things, Role(fitting, (*taken, *levels))).ids
        if repeated := [id for id in found if id in levels]:
            raise InputError(f"{talk.start.name(repeated[0])} is named twice in one tower")
        if layer.on and resolve(talk, layer.on, Role(fitting, found)).ids != tuple(levels)[-1:]:
            raise NotUnderstoodError(
                f"cannot tell where '{layer.on}' is in the tower; list it from its bottom"
            )
        levels |= dict.fromkeys(found, layer.level)
    if whole is None and len(levels) > 1:
        whole = Group(tuple(levels), listed=True)
    if whole is None:
        whole = resolve(
            talk,
            TOWER if clause.again else Selector(noun="block", every=True),
            Role(taken=taken, former=True),
        )
    # In "stack the blocks: A, B, C", the list says which blocks.
    spelled_out = len(levels) > 2 or list(levels.values()) == ["next", "next"]
    loosely = (
        clause.things is not None
        and clause.things.is_description
        and clause.things.plural
        and not clause.things.count
    )
    if set(whole.ids) <= set(levels) or (spelled_out and loosely):
        return Group(tuple(levels), listed=True), levels
    # "A tower of A, then B, then C" goes on with its list.
    ids = tuple(dict.fromkeys((*whole.ids, *levels)))
    if "next" in levels.values() and not set(levels).isdisjoint(whole.ids):
        if next(iter(levels.values())) != "bottom":
            raise NotUnderstoodError("cannot tell where in the tower the objects that are not listed go")
        levels = {id: "bottom" if level == "next" else level for id, level in levels.items()}
    listed = whole.listed or len(ids) > len(whole.ids)
    return replace(whole, ids=tuple(id for id in ids if id not in taken or listed), listed=listed), levels


def _ordered(talk: Discourse, clause: Stack, group: Group) -> Column:
    """Bottom first."""
    order, ids = next(iter(clause.orders), ""), group.ids
    stood = any(set(ids) <= set(tower) for tower in towers(talk.start))
    if order in ("shrinking", "growing"):
        volumes = {id: math.prod(talk.world[id].solid.shape.size) for id in ids}
        return tuple(sorted(ids, key=volumes.__getitem__, reverse=order == "shrinking"))
    if order == "downward":
        if not group.listed:
            raise NotUnderstoodError("cannot understand 'top to bottom' without a list of the objects")
        return ids[::-1]
    if order or (clause.again and not group.listed):
        if stood and (order == "original" or not group.tower):
            ids = from_bottom(talk.start, ids)
        elif order and not (group.tower or group.listed or _were_placed_in_turn(talk, ids)):
            raise InputError(
                f"there is no {order} order, as {', '.join(map(talk.start.name, ids))} were not one tower"
            )
        return ids[::-1] if order == "reverse" else ids
    return ids if group.listed or group.tower else stable_order(talk.world, ids)


def _were_placed_in_turn(talk: Discourse, ids: Column) -> bool:
    return set(ids) <= {groups[0].ids[0] for groups in talk.clauses if len(groups[0].ids) == 1}


def _pinned(ids: Column, levels: dict[str, str]) -> Column:
    """The order, with the objects that were given the bottom, the middle or the top moved there."""
    bottom, middle, top = (
        [id for id in levels if levels[id] == level] for level in ("bottom", "middle", "top")
    )
    rest = [id for id in ids if id not in (*bottom, *top)]
    if middle and len(levels) < len(ids):
        rest = [id for id in rest if id not in middle]
        index = max((len(ids) - len(middle)) // 2 - len(bottom), 0)
        rest[index:index] = middle
    named = [levels[id] for id in levels]
    downward = named[:1] == ["top"] and named[-1] == "bottom" and ids[0] in top
    return (*bottom, *(rest[::-1] if downward else rest), *top)


def _footing(talk: Discourse, clause: Stack, ids: Column) -> list[Relation]:
    """With no place given the bottom object stays, unless it stands on another of them or in a tray."""
    world, foot = talk.world, talk.world[ids[0]]
    if any(foot.id in above(world, id) for id in ids):
        return arrange(talk, Group((foot.id,)), Destination("on", (TABLE,)))
    stored = any(is_tray(world[id]) for id in foot.supports if id != TABLE)
    if stored and foot.supports != talk.start[foot.id].supports:
        at_home = clause.again and not stands_on(talk.start, talk.start[foot.id])
        return [Relation("restored", (foot.id, START)) if at_home else Relation("on", (foot.id, TABLE))]
    return []


def _former_structure(talk: Discourse, group: Group) -> list[Relation]:
    """What was more than one column, such as a gate, is rebuilt where and as it stood."""
    things = [talk.start[id] for id in group.ids]
    bases = [base.id for thing in things for base in stands_on(talk.start, thing)]
    is_column = len(set(bases)) == len(bases) and all(len(thing.supports) < 2 for thing in things)
    several = sum(not set(tower).isdisjoint(group.ids) for tower in towers(talk.start)) > 1
    if (is_column and not several) or (group.tower and group.listed):
        return []
    return [Relation("restored", (id, START)) for id in group.ids]
