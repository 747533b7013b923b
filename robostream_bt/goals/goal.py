"""Goals about particular objects, and how names become them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product

import networkx as nx

from robostream_bt.errors import InputError, choices
from robostream_bt.geometry import WALL, Kind
from robostream_bt.goals import naming
from robostream_bt.goals.relations import SIDES, holds, references, write
from robostream_bt.goals.syntax import Phrase, Stages
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.catalogue import could_be_cup

Stage = tuple[Relation, ...]

_PLACING = ("on", "in", "bridges")
_READINGS = 300  # ways of sharing out twins that are compared
_ATTEMPTS = 5000  # partial ways that are tried


@dataclass(frozen=True)
class Goal:
    """Stages to reach in order, each a set of relations that must hold together.

    Attributes:
        hollow: the objects that the goal treats as cups.
        snapshots: arrangements of its own that its ``restored`` relations refer to.
    """

    stages: tuple[Stage, ...]
    hollow: frozenset[str] = frozenset()
    snapshots: Mapping[str, Mapping[str, Thing]] = field(default_factory=dict)

    def text(self, world: World) -> str:
        return " then ".join(write_stage(world, stage) for stage in self.stages)


def write_stage(world: World, stage: Stage) -> str:
    """A stage as a goal would say it, with ``restored(all)`` where that is what it comes to."""
    for name, snapshot in world.snapshots.items():
        everything = {Relation("restored", (id, name)) for id in snapshot}
        if len(everything) > 1 and everything <= set(stage):
            stage = (
                *(relation for relation in stage if relation not in everything),
                Relation("restored", ("all", name)),
            )
    return " and ".join(write(world, relation) for relation in stage)


def bind(stages: Stages, world: World) -> Goal:
    """Decide which objects the names mean. InputError if a name is unclear or a stage contradicts itself."""
    used: set[str] = set()
    hollow: set[str] = set()
    bound = []
    for phrases in stages:
        options = [readings for phrase in phrases for readings in _readings(phrase, world, hollow)]
        bound.append(_best_reading(options, world, used))
        used |= {id for relation in bound[-1] for id in relation.arguments}
    covers = {relation.arguments[0] for stage in bound for relation in stage if relation.name == "covers"}
    return Goal(tuple(bound), frozenset((hollow & used) | covers))


def contradiction(stage: Stage, world: World) -> str | None:
    """Why the relations cannot all hold, if that is plain from the relations alone."""
    orders = {axis: nx.DiGraph() for axis in ("height", 0, 1)}
    places: dict[str, list[Relation]] = {}
    for relation in stage:
        subject, *others = relation.arguments
        if len(set(relation.arguments)) < len(relation.arguments):
            return f"{write(world, relation)} names one object twice"
        if relation.name in (*_PLACING, "covers", "restored"):
            orders["height"].add_edges_from(
                product([subject], references(world, relation)), relation=relation
            )
        elif relation.name in SIDES:
            axis = int(SIDES[relation.name][0] == 0)
            orders[axis].add_edge(*(subject, others[0])[:: SIDES[relation.name][axis]], relation=relation)
        if relation.name in _PLACING and relation not in places.setdefault(subject, []):
            places[subject].append(relation)
    for first, *rest in places.values():
        for second in rest:
            ends = set(first.arguments[1:]) | set(second.arguments[1:])
            if len(ends) > max(len(first.arguments), len(second.arguments)) - 1:
                return f"{write(world, first)} and {write(world, second)} put one object in two places"
    for order in orders.values():
        if not nx.is_directed_acyclic_graph(order):
            cycle = " and ".join(write(world, order.edges[edge]["relation"]) for edge in nx.find_cycle(order))
            return f"the goal is cyclic: {cycle} cannot all hold"
    return None


def _readings(phrase: Phrase, world: World, hollow: set[str]) -> Iterator[list[Relation]]:
    """For each relation that the phrase asks for, the ways of choosing its objects."""
    if phrase.relation == "restored":
        name, snapshot = phrase.names
        if snapshot not in world.snapshots:
            raise InputError(f"there is no snapshot '{snapshot}'; {choices(snapshot, world.snapshots)}")
        if name in ("all", "everything"):
            yield from ([Relation("restored", (id, snapshot))] for id in world.snapshots[snapshot])
            return
    columns = []
    for position, name in enumerate(phrase.names):
        word = name.removeprefix("the ")
        if position and (
            phrase.relation == "restored"
            or (phrase.relation == "on" and (word == TABLE or world.cell.place(word)))
        ):
            columns.append([word])
            continue
        if word == TABLE or world.cell.place(word):
            raise InputError(f"in {phrase}, '{name}' is a place, and only on(A, {word}) can name it")
        match = naming.find_one(world, name, _role(phrase, position, world))
        columns.append([thing.id for thing in match.things])
        hollow.update(columns[-1] if match.hollow else ())
    yield [Relation(phrase.relation, ids) for ids in islice(product(*columns), _ATTEMPTS)]


def _role(phrase: Phrase, position: int, world: World) -> naming.Test | None:
    """What an object must be like to take this part in the relation."""
    if phrase.relation == "in" and position == 1:
        return lambda thing: thing.solid.shape.kind is Kind.TRAY
    if phrase.relation == "covers" and position == 0:
        sizes = [min(thing.solid.shape.size[:2]) for thing in naming.find(world, phrase.names[1]).things]
        least = min(sizes, default=0.0) + 2 * WALL
        return lambda thing: could_be_cup(thing.solid) and min(thing.solid.shape.size[:2]) > least
    return None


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
