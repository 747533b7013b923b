"""Nodes that find objects in memory by description. They give ids, which every other node takes as names."""

from __future__ import annotations

from robostream_bt.engine import Decorator, Input, Output, Status
from robostream_bt.errors import InputError
from robostream_bt.geometry.symmetry import outline
from robostream_bt.goals import Phrase
from robostream_bt.goals.naming import find
from robostream_bt.goals.syntax import RelationsReader
from robostream_bt.memory import Presence, Thing, World
from robostream_bt.nodes.bases import RobotCondition, RobotNode
from robostream_bt.nodes.composition.relations import first_unmet

CANDIDATE = "it"

_FILTER = RelationsReader(condition=True, subject=CANDIDATE)
_QUERY = (
    Input("description", str, "object", "such as 'cube', 'red tray' or 'smallest block'"),
    Input("where", str, None, "relations that it must meet, such as on(it, table)", _FILTER),
    Input("unless", str, None, "relations that rule it out if they all hold", _FILTER),
)
_FACTS = (
    Output("object", str, "its id"),
    Output("color", str, "its colour word"),
    Output("called", str, "its name, such as 'red cube'"),
    Output("width", float, "its shorter side as seen from above, in metres"),
)


class _Finder(RobotNode):
    def matches(self) -> list[Thing]:
        """What fits, in the order first seen. A word such as 'smallest' is applied after the filters."""
        world, where, unless = self.context.memory.world, self.read("where"), self.read("unless")
        passing = {
            id
            for id, thing in world.things.items()
            if thing.presence is not Presence.LOST
            and (where is None or _meets(world, id, where))
            and (unless is None or not _meets(world, id, unless))
        }
        narrowing = None if len(passing) == len(world.things) else lambda thing: thing.id in passing
        match = find(world, self.read("description"), narrowing)
        return [thing for thing in match.things if thing.id in passing]

    def report(self, thing: Thing) -> None:
        self.feedback_message = self.context.memory.world.name(thing.id)
        self.write("object", thing.id)
        self.write("color", thing.color)
        self.write("called", thing.name)
        self.write("width", round(float(min(outline(thing.solid))), 4))


def _meets(world: World, id: str, phrases: tuple[Phrase, ...]) -> bool:
    about_it = (
        Phrase(phrase.relation, tuple(id if name == CANDIDATE else name for name in phrase.names))
        for phrase in phrases
    )
    return not any(first_unmet(world, phrase) for phrase in about_it)


class FindObject(_Finder, RobotCondition):
    """Some object fits. Gives the first that does; if none does, fails and writes nothing."""

    ports = (*_QUERY, *_FACTS)

    def check(self) -> bool:
        if not (things := self.matches()):
            filters = {port: self.read(port) for port in ("where", "unless")}
            asked = [f" {port} {' and '.join(map(str, by))}" for port, by in filters.items() if by]
            return self.no(f"nothing fits '{self.read('description')}'{''.join(asked)}")
        self.report(things[0])
        return True


class FindObjects(_Finder, RobotCondition):
    """Gives all the objects that fit, and their number. Succeeds even if there are none."""

    ports = (
        *_QUERY,
        Output("objects", list, "their ids, which LoopString takes as its queue"),
        Output("count", int, "how many there are"),
    )

    def check(self) -> bool:
        ids = [thing.id for thing in self.matches()]
        self.feedback_message = f"{len(ids)} found"
        self.write("objects", ids)
        self.write("count", len(ids))
        return True


class ForEachObject(_Finder, Decorator):
    """Runs its child once for each object that fitted when it started, and fails as soon as the child does.

    With no such object it succeeds at once.
    """

    ports = (*_QUERY, *_FACTS)
    saved_attributes = ("_remaining",)
    _remaining: list[str] | None = None

    def on_tick(self) -> Status:
        if self.set_running():
            try:
                self._remaining = [thing.id for thing in self.matches()]
            except InputError as error:
                return self.refuse_input(error)
        if not self._remaining:
            return Status.SUCCESS
        if self.child.state is not Status.RUNNING:
            self.report(self.context.memory.world[self._remaining[0]])
        status = self.child.execute()
        if status in (Status.RUNNING, Status.FAILURE):
            return status
        self.child.halt()
        del self._remaining[0]
        return Status.RUNNING if self._remaining else Status.SUCCESS
