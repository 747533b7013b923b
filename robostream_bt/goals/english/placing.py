"""The relations that "put A somewhere" asks for."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from robostream_bt.errors import InputError
from robostream_bt.geometry.colors import color_word
from robostream_bt.goals import naming
from robostream_bt.goals.english.discourse import Destination, Discourse, Group
from robostream_bt.goals.english.exchange import in_place_of
from robostream_bt.goals.english.meaning import Listing, Name, Pronoun, Put, Where
from robostream_bt.goals.english.reference import Role, is_cup, resolve
from robostream_bt.goals.english.scene import BESIDE, has_room
from robostream_bt.goals.english.towers import above, from_bottom
from robostream_bt.goals.english.words import NotUnderstoodError
from robostream_bt.memory import TABLE, Relation, Thing, World


def put(talk: Discourse, clause: Put) -> list[Relation]:
    first = clause.places[0]
    role = Role(_mover(talk, first), _named_bases(talk, clause), source=clause.source)
    group = resolve(talk, clause.things, role)
    group = replace(group, tower=False) if clause.singly else group
    if is_matching(first):
        parts = [(Group((id,)), first) for id in group.ids]
    else:
        parts = [(group, where) for where in clause.places]
    ends = [(part, destination(talk, where, part)) for part, where in parts]
    relations = [relation for part, end in ends for relation in arrange(talk, part, end)]
    note(talk, group, [end for _, end in ends])
    return relations


def is_matching(where: Where) -> bool:
    return where.relation == "sorted" or (isinstance(where.target, Name) and where.target.matching)


def note(talk: Discourse, group: Group, ends: list[Destination]) -> None:
    """Record a clause about ``group``, with the places that it named."""
    talk.note(group, *(Group((id,)) for end in ends for id in end.targets if id in talk.world.things))
    talk.places += tuple(end for end in ends if end.relation != "aside")


def destination(talk: Discourse, where: Where, group: Group) -> Destination:
    """Where the words send the group, in terms of objects."""
    if where.place:
        return Destination("on", (where.place,))
    if where.target is None:
        return _implied(talk, where, group)
    target, thing = where.target, talk.world[group.ids[0]]
    if isinstance(target, Name) and is_matching(where):
        target = replace(target, matching=True, plural=False, amount="the")
    role = Role(_base(where, thing), group.ids, thing.color, former=where.relation == "instead")
    found = resolve(talk, target, role)
    if where.relation == "across":
        return _piers(talk, found, group)
    if found.tower and where.relation in ("on", "to", "over"):
        return Destination("on", (_summit(talk, found.ids[0], group),))
    if len(found.ids) > 1 and not found.tower and where.relation not in BESIDE:
        raise NotUnderstoodError(f"cannot tell what goes where in '{where}', which names several objects")
    return Destination(
        _relation(where, thing, talk.world[found.ids[0]]), found.ids[: 1 if found.tower else None]
    )


def arrange(talk: Discourse, group: Group, end: Destination) -> list[Relation]:
    """The relations that bring a group to a destination: as a tower if it is one or there is no other room."""
    world, ids = talk.world, group.ids
    base = world.things.get(end.targets[0]) if end.relation == "on" else None
    crowded = base is not None and not has_room(base, map(world.things.__getitem__, ids))
    if len(ids) > 1 and (group.tower or crowded):
        order = ids if group.tower or group.listed else stable_order(world, ids)
        return [*arrange(talk, Group(order[:1]), end), *column(order)]
    return [relation for id in ids for relation in _one(talk, id, end)]


def column(ids: tuple[str, ...]) -> list[Relation]:
    return [Relation("on", (upper, lower)) for lower, upper in pairwise(ids)]


def stable_order(world: World, ids: tuple[str, ...]) -> tuple[str, ...]:
    """Wide objects first and roofs last, and otherwise as they already stand."""

    def key(id: str) -> tuple[bool, int, bool]:
        thing = world[id]
        width = round(thing.solid.footprint.area**0.5 / (2.5 * naming.TIE))
        return (
            naming.NOUNS["roof"][0](thing),
            -width,
            not (world.resting_on(id) or naming.stands_on(world, thing)),
        )

    return tuple(sorted(from_bottom(world, ids), key=key))


def _one(talk: Discourse, id: str, end: Destination) -> list[Relation]:
    thing, target = talk.world[id], end.targets[0]
    grounded = thing.supports == (TABLE,) and not _covered_by(talk.world, id)
    if end.relation == "aside" and grounded and id not in talk.scene.adrift:
        raise NotUnderstoodError(f"{talk.start.name(id)} is already on the table; say what to put it next to")
    if end.relation == "instead":
        return in_place_of(talk, id, target)
    if end.relation in BESIDE:
        beside = [Relation(end.relation, (id, other)) for other in end.targets]
        return beside if thing.supports == (TABLE,) else [*beside, Relation("on", (id, TABLE))]
    if end.relation == "under":
        return [Relation("covers" if is_cup(talk.world[target]) else "on", (target, id))]
    if end.relation == "covered":
        talk.assume_hollow([target])
        return [Relation("covers", (target, id))]
    if end.relation == "covers":
        talk.assume_hollow([id])
    return [Relation("on" if end.relation == "aside" else end.relation, (id, *end.targets))]


def _relation(where: Where, thing: Thing, target: Thing) -> str:
    word = where.relation
    if word in ("on", "in", "to", "sorted", "over") and naming.is_flat(target):
        return "in" if naming.is_tray(target) else "on"
    if word in ("over", "on"):
        return "covers" if (word == "over" or is_cup(thing)) and naming.could_cover([target])(thing) else "on"
    if word in ("under", "in") and naming.could_cover([thing])(target) and not _is_solid_by_name(where):
        return "covered"
    if word in ("to", "sorted"):
        raise NotUnderstoodError(f"cannot understand '{where}': say on it, or next to it")
    return word


def _is_solid_by_name(where: Where) -> bool:
    return isinstance(where.target, Name) and where.target.noun not in ("cup", "box")


def _implied(talk: Discourse, where: Where, group: Group) -> Destination:
    """A place that the words leave to the context: "aside", "there", "on top" or "to the right"."""
    if where.relation == "aside":
        return Destination("aside", (TABLE,))
    if where.relation == "there" and talk.places:
        firm = [place for place in talk.places if not group.tower or place.relation not in BESIDE]
        return (firm or talk.places)[-1]
    if where.relation == "top" and talk.clauses:
        return Destination("on", (_summit(talk, talk.it(None, group.ids).ids[0], group),))
    thing = talk.world[group.ids[0]]
    if beneath := [*_covered_by(talk.world, thing.id), *(id for id in thing.supports if id != TABLE)]:
        if where.relation in BESIDE:
            return Destination(where.relation, (beneath[0],))
    raise NotUnderstoodError(
        f"cannot tell where '{str(where).removesuffix(' of')}' is; name an object to go by"
    )


def _piers(talk: Discourse, found: Group, beam: Group) -> Destination:
    tops = tuple(id for id in found.ids if set(above(talk.world, id)).isdisjoint(found.ids))
    if len(tops) != 2 or len(beam.ids) != 1:
        raise InputError(f"a bridge is one object across two others, not {len(beam.ids)} across {len(tops)}")
    if any(naming.is_flat(talk.world[id]) for id in tops):
        raise NotUnderstoodError("cannot tell what goes where among several trays or markers")
    return Destination("bridges", tops)


def _summit(talk: Discourse, foot: str, moved: Group) -> str:
    """The top of what stands on ``foot``, once the moved objects have left it."""
    gone = {up for id in moved.ids for up in (id, *above(talk.world, id))}
    ids = tuple(id for id in (foot, *above(talk.world, foot)) if id not in gone)
    if not ids:
        raise NotUnderstoodError(f"cannot tell what {talk.start.name(moved.ids[0])} is to go on top of")
    return talk.world[top := from_bottom(talk.world, ids)[-1]].cover or top


def _covered_by(world: World, cup: str) -> list[str]:
    return [thing.id for thing in world.things.values() if thing.cover == cup]


def _mover(talk: Discourse, where: Where) -> naming.Test | None:
    """After "cover A with B", it is B that is moved away, and A that is put on or in something."""
    if where.relation in (*BESIDE, "aside", "over") or where.place == TABLE:
        return lambda thing: not talk.world[thing.id].cover and not naming.is_flat(thing)
    return None


def _base(where: Where, thing: Thing) -> naming.Test | None:
    if where.relation in ("in", "sorted", "to"):
        return naming.is_tray if where.relation == "in" else naming.is_flat
    if where.relation == "under":
        return naming.could_cover([thing])
    return (
        (lambda base: not base.cover)
        if where.relation == "on" and isinstance(where.target, Pronoun)
        else None
    )


def _named_bases(talk: Discourse, clause: Put) -> tuple[str, ...]:
    return named_bases(talk, clause.places) if not isinstance(clause.things, Listing) else ()


def named_bases(talk: Discourse, places: tuple[Where, ...]) -> tuple[str, ...]:
    """What is plainly the destination, and so is none of "them", "the others" or "all the blocks"."""
    ids: tuple[str, ...] = ()
    for where in places:
        name = where.target
        if (
            isinstance(name, Name)
            and not name.several
            and not name.other
            and not name.where
            and not is_matching(where)
        ):
            if name.noun or any(map(color_word, name.words)):
                things = naming.select(
                    talk.start, list(talk.start.things.values()), [*name.words, *name.noun.split()]
                )
                ids += tuple(thing.id for thing in things if len(things) == 1)
    return ids
