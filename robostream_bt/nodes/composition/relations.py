"""Tests relations, written as in a goal, against memory."""

from __future__ import annotations

from robostream_bt.engine import Input
from robostream_bt.goals import Phrase, bind
from robostream_bt.goals.naming import find
from robostream_bt.goals.syntax import RelationsReader
from robostream_bt.memory import TABLE, World
from robostream_bt.nodes.bases import RobotCondition
from robostream_bt.relations import holds, predicates_of, write


class Holds(RobotCondition):
    """The relations hold in memory, which is as new as the last Look. Hidden objects count; held ones do not.

    Where any of several objects fits a name, one that makes the relation true is enough.
    """

    ports = (
        Input(
            "relation",
            description="such as on(red cube, table); join several with 'and'",
            parse=RelationsReader(condition=True),
        ),
    )

    def check(self) -> bool:
        world, phrases = self.context.memory.world, self.read("relation")
        if unmet := [text for phrase in phrases if (text := first_unmet(world, phrase))]:
            return self.no(f"{unmet[0]} does not hold")
        self.feedback_message = f"{' and '.join(map(str, phrases))} holds"
        return True


def first_unmet(world: World, phrase: Phrase) -> str | None:
    """What the phrase asks for that is not so, if anything. InputError if one of its names is unclear."""
    if _names_one_object_twice(world, phrase):
        return str(phrase)
    (relations,) = bind(((phrase,),), world).stages
    return next((write(world, relation) for relation in relations if not holds(world, relation)), None)


def _names_one_object_twice(world: World, phrase: Phrase) -> bool:
    """In a goal that is a mistake. In a condition within a loop it is only false."""
    predicate = predicates_of(world).get(phrase.relation)
    if predicate is None or len(phrase.names) != predicate.arity:
        return False
    words = (
        word
        for position, word in enumerate(name.removeprefix("the ") for name in phrase.names)
        if predicate.parameter(position).word(world.cell, word) is None
    )
    fits = [
        find(world, word).things
        for word in words
        if word not in (TABLE, "all", "everything") and not world.cell.place(word)
    ]
    ids = [things[0].id for things in fits if len(things) == 1]
    return len(set(ids)) < len(ids)
