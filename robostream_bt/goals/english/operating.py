"""The relations that pressing, opening and closing ask for."""

from __future__ import annotations

from robostream_bt.errors import InputError
from robostream_bt.goals import lexicon
from robostream_bt.goals.english.discourse import Discourse, Group
from robostream_bt.goals.english.meaning import Open, Press
from robostream_bt.goals.english.reference import Role, resolve
from robostream_bt.goals.english.words import NotUnderstoodError
from robostream_bt.goals.lexicon import is_button, is_drawer, is_lid
from robostream_bt.memory import Relation, Thing


def press(talk: Discourse, clause: Press) -> list[Relation]:
    talk.note(group := resolve(talk, clause.things, Role(is_button)))
    if others := [talk.start.name(id) for id in group.ids if not is_button(talk.world[id])]:
        raise NotUnderstoodError(f"{others[0]} is no button; to push it, say where to")
    return [Relation("pressed", (id,)) for id in group.ids]


def open_or_close(talk: Discourse, clause: Open) -> list[Relation]:
    def suits(thing: Thing) -> bool:
        if clause.by:
            return is_lid(thing) if clause.by == "lid" else is_drawer(thing)
        return is_drawer(thing) or lexicon.is_vessel(talk.start, thing)

    group = resolve(talk, clause.things, Role(suits))
    things = [talk.world[id] for id in group.ids]
    if clause.by and (odd := [thing for thing in things if not suits(thing)]):
        raise NotUnderstoodError(f"cannot tell where {talk.start.name(odd[0].id)} is to go")
    ids = tuple(_opened_by(talk, thing) for thing in things)
    talk.note(group, *(Group((id,), implied=True) for id in ids if id not in group.ids))
    if clause.by == "lid":
        return [Relation("on", pair) for pair in zip(group.ids, ids, strict=True)]
    return [Relation(clause.state, (id,)) for id in ids]


def vessel_under(talk: Discourse, lid: Thing) -> str | None:
    """What a lid is on by now."""
    bases = (talk.world.things.get(id) for id in talk.world[lid.id].supports if is_lid(lid))
    return next((base.id for base in bases if base and lexicon.is_vessel(talk.start, base)), None)


def _opened_by(talk: Discourse, thing: Thing) -> str:
    """The drawer or vessel that is meant where its cabinet or its lid is named."""
    world = talk.start
    if is_drawer(thing) or lexicon.is_vessel(world, thing):
        return thing.id
    if is_lid(thing):
        vessels = [other for other in world.things.values() if lexicon.is_vessel(world, other)]
        spoken_of = [vessel for vessel in vessels if vessel.id in talk.mentioned]
        own = [vessel for vessel in vessels if vessel.id in world[thing.id].supports]
        options = own or spoken_of or vessels
    elif lexicon.is_cabinet(thing):
        options = [other for other in world.around(thing.solid) if is_drawer(other)]
    else:
        raise InputError(
            f"{world.name(thing.id)} is no drawer and takes no lid, so it cannot be opened or closed"
        )
    if len(options) != 1:
        raise InputError(f"cannot tell what {world.name(thing.id)} belongs to; name the pot or the drawer")
    return options[0].id
