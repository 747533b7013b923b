"""What all skills that carry one object to a destination have in common: preconditions, effect and poses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from robostream_bt.memory import Relation, Thing, World
from robostream_bt.planning import Argument, Directive, Precondition, Program, Refusal, Skill
from robostream_bt.relations import holds
from robostream_skills.grasping import pick_checks
from robostream_skills.grasping.pick_checks import set_aside
from robostream_skills.placement import phases
from robostream_skills.placement.carry import Carry, Destinations
from robostream_skills.placement.transfer import Transfer, transfers

__all__ = ["Destinations", "carrying_skill", "set_aside"]


def carrying_skill(
    name: str,
    summary: str,
    arguments: Sequence[Argument],
    destinations: Callable[[World, Directive], Destinations],
    expected: Callable[[World, Directive], Iterable[Relation]],
    achieves: Callable[[World, Relation], tuple[str, ...] | None] = lambda world, relation: None,
    preconditions: Sequence[Precondition] = (),
    moves: Callable[[World, Directive], str | None] = lambda world, directive: directive.values[0],
    verb: str = "",
) -> Skill:
    """Declare a skill that picks one object up and sets it down at one of its ``destinations``.

    Its own ``preconditions`` are tested first, then those of every carry. The other arguments are Skill's.
    Where the goal also asks for an orientation, the object is turned on the way: ``destinations`` and
    ``preconditions`` are then given a world in which it has been turned already.
    """

    def carry(world: World, directive: Directive) -> Carry:
        def work_out() -> Carry:
            thing = world[moves(world, directive) or directive.values[0]]
            return Carry(
                world, thing, tuple(expected(world, directive)), lambda w: destinations(w, directive)
            )

        return world.memo(("carry", directive), work_out)

    def of_carry(name: str, test: Callable[[Carry], Refusal | None], costly: bool = False) -> Precondition:
        return Precondition(name, lambda world, directive: test(carry(world, directive)), costly)

    def of_thing(name: str, test: Callable[[World, Thing], Refusal | None]) -> Precondition:
        return of_carry(name, lambda it: test(it.world, it.thing))

    def once_turned(own: Precondition) -> Precondition:
        return replace(own, test=lambda world, directive: own.test(carry(world, directive).turned, directive))

    tests = (
        *map(once_turned, preconditions),
        of_thing("movable", pick_checks.movable),
        of_thing("hand free", pick_checks.hand_free),
        of_thing("clear", pick_checks.clear),
        of_carry("turnable", Carry.turnable),
        of_carry("destination free", Carry.destination_free),
        of_carry("reachable", Carry.reachable, costly=True),
        of_carry("graspable", Carry.graspable, costly=True),
        of_carry("destination free", Carry.room_to_release, costly=True),
        of_carry("stable", Carry.stable, costly=True),
    )
    return Skill(
        name,
        summary,
        tuple(arguments),
        tests,
        lambda world, directive: carry(world, directive).effect,
        lambda world, directive: _programs(carry(world, directive)),
        lambda world, directive: _expected(carry(world, directive)),
        achieves,
        moves,
        verb,
    )


def _programs(carry: Carry) -> Iterator[Program]:
    """Only ways to the place that was checked, and that memory will expect."""
    if carry.best is not None:
        ways = transfers(carry.world, carry.thing, [carry.best.end])
        for transfer in _each_grasp_first(ways) if carry.best.tipped else ways:
            yield from phases.programs(carry.world, transfer)


def _each_grasp_first(ways: Iterable[Transfer]) -> Iterator[Transfer]:
    """Few programs are tried, and a tilted grasp that the arm cannot come in to must not use them all up."""
    rest: list[Transfer] = []
    last = None
    for way in ways:
        if way.grasp is last:
            rest.append(way)
        else:
            last = way.grasp
            yield way
    yield from rest


def _expected(carry: Carry) -> list[Relation]:
    return [*carry.relations, *(wish for wish in carry.aim.besides if holds(carry.effect, wish))]
