"""Makes a node of a skill, so that a hand-written step is checked and carried out as a planned one is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from itertools import permutations

from robostream_bt.engine import Input, Node
from robostream_bt.engine.templates import KEY
from robostream_bt.errors import choices
from robostream_bt.goals.naming import find
from robostream_bt.memory import Relation, World
from robostream_bt.nodes.bases import Instant
from robostream_bt.nodes.composition.library import TaskMacro, call, look_if_stale
from robostream_bt.nodes.planner_choice import PROPOSAL, Proposal
from robostream_bt.nodes.step_lifecycle import OneStep
from robostream_bt.planning import Argument, Directive, Skill, Takes, read_directive

SOURCE = "tree"
_SLIP = 0.8  # the likeness from which a text is taken for a misspelt word

_MEANINGS = {
    Takes.OBJECT: "an object's name or id",
    Takes.SURFACE: "an object, 'table' or a place",
    Takes.OFFSET: "a length, a side or both, such as '5 cm left'",
    Takes.MOTIONS: "such as 'to 0.5 0 0.1; by 0 0 -0.08; close'",
    Takes.SNAPSHOT: "a snapshot's name",
    Takes.DIRECTION: "degrees or an object",
}


def node_id_of(skill_name: str) -> str:
    """``place_on`` is ``PlaceOn``."""
    return "".join(word.capitalize() for word in skill_name.replace("-", "_").split("_"))


def skill_node(skill: Skill) -> type[TaskMacro]:
    """The node class that runs one step of ``skill``, with a port for each of its arguments.

    It looks if the robot has moved, then runs the executive's own Check and Act. It succeeds when the
    step's effect is seen. It fails if the step is refused or goes wrong, and does not try again.
    """
    names = [argument.name for argument in skill.arguments]

    class Propose(Instant):
        """Decide which objects the step's names mean."""

        ports = (*(Input(f"given_{name}") for name in names), PROPOSAL)

        def act(self) -> bool:
            memory, given = self.context.memory, {name: self.read(f"given_{name}") for name in names}
            fields = {"skill": skill.name, **given}
            directive = read_directive(fields, {skill.name.lower(): skill}, memory.world, SOURCE)
            if cups := set(_cups(memory.world, directive, given)):
                memory.assume_hollow(cups)
            self.feedback_message = directive.text(memory.world)
            self.write("proposal", Proposal(directive, self.context.with_hand(memory.world)))
            return True

    class SkillNode(TaskMacro):
        __doc__ = skill.summary
        node_id, gives_way = node_id_of(skill.name), skill.gives_way
        ports = tuple(map(_port, skill.arguments))

        def expand(self) -> Node:
            given = {f"given_{name}": f"{{{name}}}" for name in names}
            return OneStep(
                call("ClearView"),
                look_if_stale(),
                Propose(name="Propose", proposal="{_proposal}", **given),
                call("Check", proposal="{_proposal}", clearance="{_clearance}"),
                call("Act", clearance="{_clearance}"),
                name="one step",
            )

    SkillNode.__name__ = SkillNode.__qualname__ = SkillNode.node_id
    return SkillNode


def _port(argument: Argument) -> Input:
    if argument.takes is Takes.WORD:
        words = argument.words
        return Input(argument.name, description=f"one of {', '.join(words)}", parse=partial(_word, words))
    description = ", ".join([*argument.words, _MEANINGS[argument.takes]])
    return Input(argument.name, description=description, parse=partial(_no_slip, argument.words))


def _no_slip(words: tuple[str, ...], text: str) -> str:
    """Names are known only once the scene is seen, but what is all but one of the words is a slip."""
    word = text.strip().lower()
    if word not in words and not KEY.search(text) and (near := get_close_matches(word, words, 1, _SLIP)):
        raise ValueError(f"'{text}' is not allowed; did you mean '{near[0]}'?")
    return text


def _word(words: tuple[str, ...], text: str) -> str:
    if text.strip().lower() not in words and not KEY.search(text):
        raise ValueError(f"'{text}' is not allowed; {choices(text, words)}")
    return text


def _cups(world: World, directive: Directive, given: Mapping[str, str]) -> Iterator[str]:
    """The objects that the step calls cups, or puts over others. A goal makes them hollow in the same way."""
    objects = {name: id for name, id in directive.arguments.items() if id in world.things}
    yield from (id for name, id in objects.items() if find(world, given[name]).hollow)
    for cup, covered in permutations(objects.values(), 2):
        if directive.skill.achieves(world, Relation("covers", (cup, covered))) == directive.values:
            yield cup
