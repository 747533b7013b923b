"""A robot, its memory and its journal, in which many runs happen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.executive.core import Executive
from robostream_bt.executive.run import Run, RunSpec
from robostream_bt.goals.open_names import own_name
from robostream_bt.goals.request import GoalRequest
from robostream_bt.models.factory import open_model
from robostream_bt.models.vision import OpenPerceiver
from robostream_bt.nodes.composition.library import TREES
from robostream_bt.perception.portraits import portraits
from robostream_bt.perception.taught_objects import TaughtObjects, taught_file
from robostream_bt.queries import Answer, answer, read_wording
from robostream_bt.queries.sources import of_memory, of_run
from robostream_bt.runs.result import Result

_LOOK = TREES / "session" / "look.xml"
_NAME = TREES / "session" / "name.xml"


@dataclass(frozen=True)
class Session:
    """Runs goals and trees one after another. Each starts with a look, and with all that is remembered.

    Attributes:
        executive: has ``halt()`` and ``command()``, and the ``journal`` to subscribe to.
    """

    executive: Executive

    def run(self, tree: str | Path | Behaviour | None = None, **options: Any) -> Result:
        """Run a tree or a ``goal`` to its end. The options are those of ``prepare``."""
        return self.prepare(tree, **options).execute()

    def look(self) -> Result:
        """Bring memory up to date. An arm that was stopped midway is first raised and taken home."""
        return self.run(_LOOK)

    def teach(self, id: str, name: str) -> Path | None:
        """Call an object so from now on. Nothing moves. Raises RobostreamError.

        Its picture is kept for later sessions, as by ``robostream teach``. Gives that file, or None if too
        little of the object shows.
        """
        context = self.executive.context
        name, memory = own_name(name, context.memory.cell), context.memory
        if self.executive.left_midway:
            raise InputError("the arm was stopped midway, and must move before a look; give an instruction")
        if (named := self.run(_NAME, blackboard={"object": id, "called": name})).status != "success":
            raise InputError(f"the object was not named: {named.reason}")
        seen, indices = memory.observation, [memory.in_view[id]] if id in memory.in_view else []
        if not (pictures := portraits(seen.frame, seen.camera_pose, seen.labels, indices)):
            return None
        path = taught_file(context.settings.taught, context.settings.cell)
        TaughtObjects.read(path).with_pictures(name, [it for it, _ in pictures.values()]).write(path)
        if isinstance(context.perceiver, OpenPerceiver) and context.perceiver.namer:
            context.perceiver.namer.reread_taught()
        return path

    def ask(self, question: str) -> Answer:
        """Look, and answer from memory. Nothing moves. Raises RobostreamError."""
        context, wording = self.executive.context, read_wording(question, (), None)
        if not self.executive.left_midway and (looked := self.look()).status != "success":
            error = ComponentError if looked.exit_status == ComponentError.exit_status else RobostreamError
            raise error(f"there was no look to answer from: {looked.reason}")
        if (directory := context.journal.directory) is not None:
            known = of_run(directory, wording.step, context.memory.predicates)
        elif wording.step is None:
            known = replace(of_memory(context.memory), of_run=True)
        else:
            raise InputError("a session with no directory keeps no steps to ask about; give it 'out'")
        kind = "local" if context.settings.chosen_planner == "local" else "endpoint"
        return answer(known, wording, partial(open_model, context.settings), kind)

    def prepare(
        self,
        tree: str | Path | Behaviour | None = None,
        *,
        goal: str | GoalRequest | None = None,
        main: str | None = None,
        blackboard: Mapping[str, Any] | None = None,
    ) -> Run:
        """Check an XML file, a tree's root or a goal, and move nothing. Raises InputError."""
        if tree is None and goal is None:
            raise InputError("give a tree or a goal")
        spec = RunSpec.of(tree, goal, main, blackboard, self.executive.context.settings.plugins)
        return Run(self.executive, spec)
