"""Goals about particular objects, and how names become them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product

import networkx as nx

from robostream_bt.errors import InputError, choices
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period
from robostream_bt.goals import naming, nouns
from robostream_bt.goals.name_errors import NotInViewError
from robostream_bt.goals.scope import UNCHANGED, Changes, Quantifier, Scope
from robostream_bt.goals.syntax import Phrase, Stages, fault_of
from robostream_bt.memory import START, TABLE, Relation, Thing, World
from robostream_bt.relations import Aspect, holds, predicate_of, references, write

Stage = tuple[Relation, ...]

_READINGS = 300  # ways of sharing out twins that are compared
_ATTEMPTS = 5000  # partial ways that are tried


@dataclass(frozen=True)
class Sought:
    """A name that fits nothing in view well, and may mean what is hidden.

    Attributes:
        error: why the goal cannot be read without it; empty if another object can stand in.
        in_view: it fits several objects, so only those are to be looked at.
    """

    name: str
    error: str = ""
    in_view: bool = False


@dataclass(frozen=True)
class Goal:
    """Stages to reach in order, each a set of relations that must hold together.

    Attributes:
        hollow: the objects that the goal treats as cups.
        snapshots: arrangements of its own that its ``restored`` relations refer to.
        topic: the objects that its sentence was last about.
        scope: what it was read against, if it speaks of all objects of a kind.
        sought: what is to be looked for, before it is read again.
        untouched: the objects that no step may grasp, push or knock.
        by_model: whether it is a model's reading of the user's words or picture.
    """

    stages: tuple[Stage, ...]
    hollow: frozenset[str] = frozenset()
    snapshots: Mapping[str, Mapping[str, Thing]] = field(default_factory=dict)
    topic: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    scope: Scope | None = field(default=None, compare=False, kw_only=True)
    sought: Sought | None = field(default=None, compare=False, kw_only=True)
    untouched: frozenset[str] = field(default=frozenset(), kw_only=True)
    by_model: bool = field(default=False, compare=False, kw_only=True)

    def text(self, world: World) -> str:
        stages = " then ".join(write_stage(world, stage) for stage in self.stages)
        spared = (write(world, Relation("untouched", (id,))) for id in sorted(self.untouched))
        return " and ".join(filter(None, (stages, *spared)))

    def with_finds(self, world: World, finds: Mapping[str, str]) -> Goal:
        """To restore everything is also to leave what has been found in a drawer or a pot in that one."""

        def amended(stage: Stage) -> Stage:
            restored = [world.snapshots[name] for name in _restored_whole(world, stage)]
            unknown = (pair for pair in finds.items() if any(pair[0] not in was for was in restored))
            return tuple(dict.fromkeys((*stage, *(Relation("in", pair) for pair in unknown))))

        return replace(self, stages=tuple(map(amended, self.stages))) if finds else self

    def places(self, world: World) -> Iterator[str]:
        """A line for each place of its own that an object is not yet at."""
        for relation in dict.fromkeys(relation for stage in self.stages for relation in stage):
            id, snapshot = relation.arguments[0], relation.arguments[-1]
            if relation.name == "restored" and snapshot in self.snapshots and not holds(world, relation):
                solid = self.snapshots[snapshot][id].solid
                heading = (
                    f", turned to {math.degrees(wrap(solid.yaw, period(solid))):.0f}°"
                    if period(solid)
                    else ""
                )
                yield f"{world.name(id)} goes to x {solid.center[0]:.3f}, y {solid.center[1]:.3f}{heading}"


def write_stage(world: World, stage: Stage) -> str:
    """A stage as a goal would say it, with ``restored(all)`` where that is what it comes to."""
    for name in _restored_whole(world, stage):
        others = (r for r in stage if r.name != "restored" or r.arguments[1] != name)
        stage = (*others, Relation("restored", ("all", name)))
    return " and ".join(write(world, relation) for relation in stage)


def _restored_whole(world: World, stage: Stage) -> list[str]:
    """The snapshots of a whole scene of which the stage restores every object."""
    return [
        name
        for name, snapshot in world.snapshots.items()
        if (name == START or len(snapshot) == len(world.things))
        and len(snapshot) > 1
        and {Relation("restored", (id, name)) for id in snapshot} <= set(stage)
    ]


@dataclass
class _Mentions:
    """What the names of one goal have been found to mean."""

    changes: Changes
    hollow: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    quantifiers: list[Quantifier] = field(default_factory=list)
    sought: Sought | None = None


def bind(stages: Stages, world: World, changes: Changes = UNCHANGED) -> Goal:
    """Decide which objects the names mean. InputError if one is unclear or a stage contradicts itself."""
    used: set[str] = set()
    mentions, bound, untouched = _Mentions(changes), [], set[str]()
    for phrases in stages:
        options = [readings for phrase in phrases for readings in _readings(phrase, world, mentions)]
        # Of twins, it is not known which is to stay, so all do.
        untouched |= {it.arguments[0] for readings in options for it in readings if it.name == "untouched"}
        if options := [readings for readings in options if readings[0].name != "untouched"]:
            bound.append(_best_reading(options, world, used))
            used |= {id for relation in bound[-1] for id in relation.arguments}
    bound = bound or [()]
    covers = {id for stage in bound for relation in stage for id in _taken_for_hollow(world, relation)}
    goal = Goal(
        tuple(bound),
        frozenset((mentions.hollow & used) | covers),
        sought=mentions.sought,
        untouched=frozenset(untouched),
    )
    if not mentions.quantifiers:
        return goal
    text = " then ".join(" and ".join(map(str, phrases)) for phrases in stages)
    quantifiers, named = tuple(mentions.quantifiers), frozenset(mentions.named)
    return replace(goal, scope=Scope(text, False, world.things, quantifiers, named, changes))


def _taken_for_hollow(world: World, relation: Relation) -> Iterator[str]:
    parameter = predicate_of(world, relation.name).parameter
    return (id for position, id in enumerate(relation.arguments) if parameter(position).hollow)


def contradiction(stage: Stage, world: World) -> str | None:
    """Why the relations cannot all hold, if that is plain from the relations alone."""
    for relation in stage:
        if len(set(relation.arguments)) < len(relation.arguments):
            return f"{write(world, relation)} names one object twice"
    held = [write(world, r) for r in set(stage) if predicate_of(world, r.name).aspect is Aspect.GRIP]
    if len(held) > 1:
        return f"{' and '.join(sorted(held))} cannot all hold, as there is one gripper"
    about: dict[str, list[Relation]] = {}
    for relation in dict.fromkeys(stage):
        for id in filter(world.things.__contains__, relation.arguments):
            for other in about.setdefault(id, []):
                if clash := _clash(world, other, relation) or _clash(world, relation, other):
                    return f"{write(world, other)} and {write(world, relation)} {clash}"
            about[id].append(relation)
    for order in _orders(stage, world):
        if not nx.is_directed_acyclic_graph(order):
            cycle = " and ".join(write(world, order.edges[edge]["relation"]) for edge in nx.find_cycle(order))
            return f"the goal is cyclic: {cycle} cannot all hold"
    return None


def _clash(world: World, first: Relation, second: Relation) -> str | None:
    (subject, *ends), (other, *other_ends) = first.arguments, second.arguments
    predicate, aspect = predicate_of(world, first.name), predicate_of(world, second.name).aspect
    if predicate.aspect is aspect is Aspect.SUPPORT and subject == other:
        # A named place is on the table, or in a tray.
        on_place = world.cell.place(ends[0]) and (other_ends == [TABLE] or second.name == "in")
        reversed_ = world.cell.place(other_ends[0]) and (ends == [TABLE] or first.name == "in")
        apart = len({*ends, *other_ends}) > max(len(ends), len(other_ends))
        return "put one object in two places" if apart and not (on_place or reversed_) else None
    if predicate.rules_out(world, first, second):
        return "cannot both hold"
    if predicate.aspect is Aspect.GRIP and subject == other and aspect not in (Aspect.GRIP, Aspect.ACTION):
        return "need stages of their own: what is in the hand is not seen; join them with 'then'"
    return None


def _orders(stage: Stage, world: World) -> list[nx.DiGraph]:
    """What the relations say is above, right of and behind what."""
    height, *level = orders = [nx.DiGraph() for _ in range(3)]
    for relation in stage:
        if (predicate := predicate_of(world, relation.name)).stacks:
            pairs = product(relation.arguments[:1], references(world, relation))
            height.add_edges_from(pairs, relation=relation)
        for order, sign in zip(level, predicate.direction or (0, 0), strict=True):
            if sign:
                order.add_edge(*relation.arguments[::sign], relation=relation)
    return orders


def _readings(phrase: Phrase, world: World, mentions: _Mentions) -> Iterator[list[Relation]]:
    """For each relation that the phrase asks for, the ways of choosing its objects."""
    if fault := fault_of(phrase, world.predicates, condition=True):
        raise InputError(f"in {phrase}: {fault}")
    predicate = predicate_of(world, phrase.relation)
    if phrase.relation == "restored":
        name, snapshot = phrase.names
        if snapshot not in world.snapshots:
            raise InputError(f"there is no snapshot '{snapshot}'; {choices(snapshot, world.snapshots)}")
        if name in ("all", "everything"):
            yield from ([Relation("restored", (id, snapshot))] for id in world.snapshots[snapshot])
            return
    columns, every = [], []
    for position, name in enumerate(phrase.names):
        word = name.removeprefix("the ")
        if (value := predicate.parameter(position).word(world.cell, word)) is not None:
            columns.append([value])
            continue
        if word == TABLE or world.cell.place(word):
            raise InputError(f"in {phrase}, '{name}' is a place, and only on(A, {word}) can name it")
        match = _named(phrase, position, world, mentions.changes)
        for thing in match.things if predicate.aspect is Aspect.ORIENTATION and not position else ():
            naming.require_known_ends(world, name, thing)
        columns.append([thing.id for thing in match.things])
        mentions.hollow.update(columns[-1] if match.hollow else ())
        every += [position] * match.every
        mentions.sought = mentions.sought or (Sought(name) if match.loose else None)
        if match.quantifier:
            mentions.quantifiers.append(match.quantifier)
        else:
            mentions.named.update(columns[-1])
    if not (instances := _instances(columns, every)):
        raise InputError(f"{phrase} names one object twice")
    for options in instances:
        yield [Relation(phrase.relation, ids) for ids in islice(product(*options), _ATTEMPTS)]


def _instances(columns: list[list[str]], every: list[int]) -> list[list[list[str]]]:
    """The columns once for each object of those that say "every". None is held against itself."""
    singled = product(*([[id] for id in ids] if n in every else [ids] for n, ids in enumerate(columns)))
    return [list(each) for each in islice(singled, _ATTEMPTS) if all(each.count(each[n]) < 2 for n in every)]


def _named(phrase: Phrase, position: int, world: World, changes: Changes) -> naming.Referents:
    parameter, name = predicate_of(world, phrase.relation).parameter(position), phrase.names[position]
    try:
        role = parameter.role
        if parameter.hollow:
            role = nouns.could_cover(naming.find(world, phrase.names[position + 1]).things)
        besides = phrase.names[:position] + phrase.names[position + 1 :]
        match = naming.find(world, name, role, besides=besides, moved=parameter.moved, changes=changes)
        return naming.usable(world, name, match, match.every)
    except InputError as error:
        if parameter.words and not (isinstance(error, NotInViewError) and error.name):
            raise InputError(f"{phrase} must end in {parameter.words}, or an object: {error}") from error
        raise


def _best_reading(options: list[list[Relation]], world: World, earlier: set[str]) -> Stage:
    """Share out twins so that the stage can hold, with one name meaning one object wherever it can."""
    settled = tuple(readings[0] for readings in options if len(readings) == 1)
    open_ = [sorted(readings, key=lambda r: not holds(world, r)) for readings in options if len(readings) > 1]
    attempts = iter(range(_ATTEMPTS))

    def extend(chosen: Stage) -> Iterator[Stage]:
        if len(chosen) == len(open_):
            yield chosen
            return
        for relation, _ in zip(open_[len(chosen)], attempts, strict=False):
            if relation not in chosen and not contradiction((*settled, *chosen, relation), world):
                yield from extend((*chosen, relation))

    def cost(chosen: Stage) -> tuple[int, ...]:
        stage = (*settled, *chosen)
        ids = {id for relation in stage for id in relation.arguments if id in world.things}
        bases = Counter(r.arguments[1] for r in stage if r.name == "on" and r.arguments[1] in ids)
        loads = sum(len(world.resting_on(id)) for id in ids)
        return bases.total() - len(bases), len(ids - earlier), sum(not holds(world, r) for r in stage), loads

    best = iter(min(islice(extend(()), _READINGS), key=cost, default=[readings[0] for readings in open_]))
    stage = tuple(dict.fromkeys(readings[0] if len(readings) == 1 else next(best) for readings in options))
    if reason := contradiction(stage, world):
        raise InputError(reason)
    return stage
