"""Decides which objects a phrase means, at its point in the instruction."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind
from robostream_bt.goals import lexicon, naming
from robostream_bt.goals.english.discourse import Discourse, Group
from robostream_bt.goals.english.meaning import Listing, Mention, Name, Pronoun, Tower, Where
from robostream_bt.goals.english.scene import Scene, is_position
from robostream_bt.goals.english.towers import above, find_tower, towers
from robostream_bt.goals.english.words import NotUnderstoodError
from robostream_bt.memory import Relation, Thing
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import housing_of, is_drawer
from robostream_bt.relations.support import is_flat, is_tray

_GENERAL = ("", "object", "thing", "item")


@dataclass(frozen=True)
class Role:
    """The part that a phrase plays in its clause.

    Attributes:
        fitting: what suits the part, where the words leave a choice.
        taken: the objects that play other parts.
        color: what "matching" matches.
        former: a tower is meant as it stood.
        source: where the clause takes it from.
        moves: it is to be moved, so that "it" is no drawer or button that was spoken of since.
    """

    fitting: lexicon.Test | None = None
    taken: Collection[str] = ()
    color: str | None = None
    former: bool = False
    source: Where | None = None
    moves: bool = False


ANY_ROLE = Role()


def resolve(talk: Discourse, mention: Mention, role: Role = ANY_ROLE) -> Group:
    """InputError if nothing fits, or several things do and it matters which."""
    match mention:
        case Name():
            return _named(talk, mention, role)
        case Listing(items) if len(items) == 1:
            return resolve(talk, items[0], role)
        case Listing(items):
            return _listed(talk, items, role)
        case Tower():
            group = find_tower(talk, mention, role.former)
        case Pronoun(plural):
            fittings = (t.id for t in talk.world.things.values() if is_drawer(t) or lexicon.is_button(t))
            taken = (*role.taken, *(fittings if role.moves else ()))
            group = talk.them(taken) if plural else talk.it(role.fitting, taken)
    if role.source and not _located(talk, [talk.world[group.ids[0]]], role.source, True):
        raise InputError(f"{talk.start.name(group.ids[0])} is not there to be taken {role.source}")
    return group


def _listed(talk: Discourse, items: tuple[Mention, ...], role: Role) -> Group:
    """In "the top cube and the one below it", "it" is the item before."""
    ids: tuple[str, ...] = ()
    clauses = talk.clauses
    for item in items:
        if ids and isinstance(item, Name) and item.where and item.where.target == Pronoun():
            talk.note(Group(ids[-1:]))
        ids += resolve(talk, item, replace(role, taken=(*role.taken, *ids))).ids
        talk.clauses = clauses
    return Group(ids, listed=True)


def _named(talk: Discourse, name: Name, role: Role) -> Group:
    things = _the_others(talk, name, role) if name.other else _candidates(talk, name, role, set())
    if not things:
        wanted = " ".join(map(str, filter(None, (name, role.source))))
        wanted += f"' for a {role.color} object" if name.matching else "'"
        raise InputError(f"nothing in view fits '{wanted}; {naming.inventory(talk.start)}")
    any_will_do = name.amount not in ("the", "all") and all(naming.are_twins(things[0], t) for t in things)
    if name.count and any_will_do:
        things = sorted(things, key=lambda t: (t.id in role.taken, len(above(talk.world, t.id))))[
            : name.count
        ]
    if name.count and len(things) != name.count:
        error = InputError if name.amount in ("the", "all") else NotUnderstoodError
        names = ", ".join(talk.start.name(thing.id) for thing in things)
        raise error(f"cannot tell which {name.count} of '{name}' are meant; it fits {names}")
    things = things if name.several else [_choose(talk, name, things, role)]
    if name.noun == "cup":
        talk.assume_hollow(thing.id for thing in things if could_be_cup(thing.solid))
    each = name.amount == "all" and not name.plural
    return Group(tuple(thing.id for thing in things), each=each, noun=name.noun)


def _candidates(talk: Discourse, name: Name, role: Role, left_out: set[str]) -> list[Thing]:
    """A name such as "the top block" means the one at the start, unless nothing was stacked then."""
    world = talk.start if towers(talk.start) or not talk.clauses else talk.world
    things = [thing for thing in world.things.values() if not name.hidden or talk.world[thing.id].cover]
    for where in filter(None, (name.where, role.source)):
        things = _located(talk, things, where, name.several)
        world = talk.world if isinstance(where.target, Tower) and not where.target.original else world
    things = [world[thing.id] for thing in things]
    left_out |= set(resolve(talk, name.excepted).ids) if name.excepted else set()
    words = [*name.words, *name.noun.split()]
    if name.matching:
        if role.color is None:
            raise NotUnderstoodError(f"cannot tell what '{name}' is to match")
        words.insert(0, role.color)
    fitting = role.fitting or (is_loose if name.noun in _GENERAL else None)
    if name.other and name.several and not name.noun:  # "the rest" leaves out a cup
        fitting = lexicon.NOUNS["block"][0]
    things = [thing for thing in things if thing.id not in left_out]
    things = naming.select(
        world, things, words, fitting, count=name.count or 1, several=name.several, rank=name.rank
    )
    return [thing for thing in things if not name.several or thing.id not in role.taken]


def _the_others(talk: Discourse, name: Name, role: Role) -> list[Thing]:
    """Those not yet spoken of, or if there are none, those not singled out. A tower singles out no block."""
    spoken = [g for g in talk.recent if not g.implied and (g.listed or not g.tower)]
    for groups in (spoken, [group for group in spoken if len(group.ids) == 1]):
        if things := _candidates(talk, name, role, {*role.taken, *(id for g in groups for id in g.ids)}):
            break
    return things


def is_loose(thing: Thing) -> bool:
    return not thing.fixed and not is_flat(thing)


def _choose(talk: Discourse, name: Name, things: list[Thing], role: Role) -> Thing:
    things = [thing for thing in things if thing.id not in role.taken] or things
    if name.amount != "any":
        for group in sorted(talk.recent, key=lambda group: group.noun != name.noun):
            known = [thing for thing in things if group.ids == (thing.id,)]
            if known and (group.noun == name.noun or len(talk.mentioned & {t.id for t in things}) == 1):
                return known[0]
        if name.noun == "box":
            things = naming.likely_cups(things)
        if not all(naming.are_twins(things[0], other) for other in things[1:]):
            raise naming.which(talk.start, str(name), [talk.start[thing.id] for thing in things])
    return min(things, key=lambda thing: (thing.id in talk.mentioned, len(above(talk.world, thing.id))))


def _located(talk: Discourse, things: list[Thing], where: Where, several: bool) -> list[Thing]:
    """Those that are in that place by now, or failing that were at the start."""
    trays = is_tray if where.relation == "in" else None
    group = resolve(talk, where.target, Role(trays)) if where.target else Group((where.place,))
    for scene in ([] if where.past else [talk.scene]) + [Scene(talk.start)]:
        if where.relation in ("near", "far") and not (several and where.relation == "near"):
            return _by_distance(scene, things, group.ids[0], -1 if where.relation == "far" else 1)
        if found := [thing for thing in things if _is_at(scene, thing.id, where, group, several)]:
            return found
    return []


def _by_distance(scene: Scene, things: list[Thing], target: str, sign: int) -> list[Thing]:
    others = [thing for thing in things if thing.id != target]
    if put_there := [t for t in others if sign > 0 and Relation("near", (t.id, target)) in scene.facts]:
        return put_there
    if not scene.adrift.isdisjoint((target, *(thing.id for thing in others))):
        raise NotUnderstoodError(f"cannot tell what will be near {scene.world.name(target)} by then")
    footprint = scene.world[target].solid.footprint
    gaps = [sign * scene.world[thing.id].solid.footprint.distance(footprint) for thing in others]
    return [thing for thing, gap in zip(others, gaps, strict=True) if gap < min(gaps) + naming.TIE]


def _is_at(scene: Scene, id: str, where: Where, group: Group, several: bool) -> bool:
    world, relation = scene.world, where.relation
    if where.place:
        return scene.has(Relation("on", (id, where.place)))
    if len(group.ids) > 1 and relation in ("from", "in", "on") and id in group.ids:
        return relation != "on" or several or id == group.ids[-1]
    if is_position(world, relation):
        return id not in group.ids and all(scene.has(Relation(relation, (id, other))) for other in group.ids)
    if relation in ("from", "in") and (cabinet := housing_of(world, world[id])):
        return cabinet.id in group.ids
    pairs = [(other, id) if relation == "under" else (id, other) for other in group.ids]
    return any(
        lower in world[upper].supports
        or (world[lower].cover == upper and relation != "in")
        or (relation == "in" and world[upper].cover == lower)
        or ((several or relation == "from") and upper in above(world, lower))
        for upper, lower in pairs
    )


def is_cup(thing: Thing) -> bool:
    return thing.solid.shape.kind is Kind.CUP
