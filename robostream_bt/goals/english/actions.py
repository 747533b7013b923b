"""The relations that each kind of clause asks for."""

from __future__ import annotations

from typing import assert_never

from robostream_bt.errors import InputError
from robostream_bt.goals import lexicon, naming
from robostream_bt.goals.english.discourse import Destination, Discourse, Group
from robostream_bt.goals.english.exchange import resting, swap
from robostream_bt.goals.english.meaning import (
    Clause,
    Cover,
    Name,
    Pronoun,
    Put,
    Restore,
    Stack,
    Swap,
    Take,
    Turn,
    Uncover,
    Unstack,
)
from robostream_bt.goals.english.placing import put
from robostream_bt.goals.english.reference import Role, is_cup, resolve
from robostream_bt.goals.english.stacking import stack, unstack
from robostream_bt.goals.english.words import NotUnderstoodError
from robostream_bt.memory import START, TABLE, Relation, Thing

_EVERYTHING = (
    None,
    Name(amount="all"),
    *(Name(noun=noun, amount="all", plural=True) for noun in ("object", "thing")),
)


def act(talk: Discourse, clause: Clause) -> list[Relation]:
    """What must hold once the clause is done. What it mentions is noted in ``talk``."""
    match clause:
        case Put():
            return put(talk, clause)
        case Take():
            return _take(talk, clause)
        case Stack():
            return stack(talk, clause)
        case Unstack():
            return unstack(talk, clause)
        case Swap():
            return swap(talk, clause)
        case Cover():
            return _cover(talk, clause)
        case Uncover():
            return _uncover(talk, clause)
        case Restore():
            return _restore(talk, clause)
        case Turn():
            talk.note(group := resolve(talk, clause.things))
            return [Relation(clause.posture, (id,)) for id in group.ids]
    assert_never(clause)


def _take(talk: Discourse, clause: Take) -> list[Relation]:
    world = talk.world
    role = Role(lambda thing: not world[thing.id].cover and not lexicon.is_flat(thing), source=clause.source)
    group = resolve(talk, clause.things, role)
    hidden = [thing.id for thing in world.things.values() if thing.cover in group.ids]
    left = resting(world, group.ids[0], world[group.ids[0]].supports)
    talk.note(group, *(Group((id,), implied=True) for id in (*hidden, *left.arguments[1:]) if id != TABLE))
    if left.arguments[1] != TABLE:
        talk.places += (Destination(left.name, left.arguments[1:]),)
    if hidden:
        return [Relation("uncovered", (id,)) for id in hidden]
    raised = [id for id in group.ids if world[id].supports != (TABLE,)]
    if not raised or not (clause.off or clause.source):
        talk.held = group.ids
        return []
    return [Relation("on", (id, TABLE)) for id in raised]


def _cover(talk: Discourse, clause: Cover) -> list[Relation]:
    def is_content(thing: Thing) -> bool:
        return not is_cup(thing) and not lexicon.is_flat(thing) and thing.id not in talk.held

    group = resolve(talk, clause.things, Role(is_content))
    cups: list[str] = []
    for thing in map(talk.world.things.__getitem__, group.ids):
        role = Role(naming.could_cover([thing]), (*group.ids, *cups), thing.color)
        found = resolve(talk, clause.cup or (Pronoun() if talk.held else Name(noun="cup")), role).ids
        if not (free := [id for id in found if id not in cups]):
            raise InputError(f"one cup covers one object, so none is left for {talk.start.name(thing.id)}")
        cups.append(free[0])
    talk.assume_hollow(cups)
    talk.note(group, Group(tuple(cups), noun=clause.cup.noun if isinstance(clause.cup, Name) else "cup"))
    return [Relation("covers", pair) for pair in zip(cups, group.ids, strict=True)]


def _uncover(talk: Discourse, clause: Uncover) -> list[Relation]:
    group = resolve(talk, clause.things, Role(lambda thing: bool(talk.world[thing.id].cover)))
    talk.note(group, *(Group((cup,)) for id in group.ids if (cup := talk.world[id].cover)))
    return [Relation("uncovered", (id,)) for id in group.ids]


def _restore(talk: Discourse, clause: Restore) -> list[Relation]:
    """An object is back in its place only when what it stood on is."""
    start = talk.start.snapshots.get(START, {})

    def has_moved(thing: Thing) -> bool:
        return thing.id in start and not talk.scene.has(Relation("restored", (thing.id, START)))

    if clause.things is None or clause.things in _EVERYTHING:
        group = Group(tuple(id for id in start if id in talk.world.things))
    else:
        role = Role(has_moved if isinstance(clause.things, Pronoun) else None, former=True)
        group = resolve(talk, clause.things, role)
    ids = list(group.ids)
    for id in ids:
        if id not in start:
            raise InputError(
                f"{talk.start.name(id)} was not there at the start, so it has no place to go back to"
            )
        ids += [
            base
            for base in start[id].supports
            if base in start and base not in ids and has_moved(start[base])
        ]
    if not ids:
        raise NotUnderstoodError("there is nothing to restore")
    talk.note(group)
    return [Relation("restored", (id, START)) for id in ids]
