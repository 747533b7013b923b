"""Ticks a behavior tree against a backend until it ends."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt import plugins
from robostream_bt.catalogue import EXECUTIVE_TREE, GOAL_KEYS, load_skills, node_registry
from robostream_bt.engine import NodeError, Status, Tree, load_tree
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.goals.request import GoalRequest
from robostream_bt.memory import Cstg
from robostream_bt.models.chat import Model
from robostream_bt.models.opening import open_model
from robostream_bt.models.vision import open_perceiver
from robostream_bt.nodes import Context
from robostream_bt.nodes.driver import Driver
from robostream_bt.perception import Perceiver
from robostream_bt.planning import Skills
from robostream_bt.robot import Backend, Cell, load_cell
from robostream_bt.runs.inbox import Inbox
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings

TICK_PERIOD = 0.05  # s
INTERRUPTED = 130
_HALT = "halt"
_STOPPING_TICKS = 100  # how long the end of a run waits for the arm to rest


class Executive:
    """One run: one memory, one journal and one tree. Several can live in one process.

    Args:
        directory: the run directory; with None, nothing is written.
        model, skills, perceiver, cell: in place of what the settings would give.
    """

    def __init__(
        self,
        backend: Backend,
        settings: Settings | None = None,
        directory: str | Path | None = None,
        *,
        model: Model | None = None,
        skills: Skills | None = None,
        perceiver: Perceiver | None = None,
        cell: Cell | None = None,
    ) -> None:
        settings = settings or Settings(planner="endpoint" if model else None)
        cell = cell or (load_cell(settings.cell) if settings.cell else Cell())
        motion = plugins.load("motion", settings.motion or backend.motion)(backend.robot)
        model, skills = model or open_model(settings), skills or load_skills(settings.plugins)
        perceiver = perceiver or open_perceiver(settings, cell.table_height)
        self.journal = Journal(None if directory is None else Path(directory))
        inbox = Inbox(backend, self.journal)
        driver, memory = Driver(backend, inbox, self.journal), Cstg(backend.robot, cell)
        result = Result(
            planner=settings.chosen_planner, run_dir=None if directory is None else str(directory)
        )
        self.context = Context(
            settings, backend, self.journal, inbox, driver, memory, perceiver, motion, skills, model, result
        )
        self._cell = cell

    def achieve(self, goal: str | GoalRequest) -> Result:
        """Run the executive's own loop on a goal. Plain text is read as relations."""
        request = GoalRequest(goal) if isinstance(goal, str) else goal
        return self.run(EXECUTIVE_TREE, asdict(request))

    def run(self, tree: str | Path | Behaviour, blackboard: Mapping[str, Any] | None = None) -> Result:
        """Tick a tree, given as an XML file or as its root, until it ends. The arm is at rest afterwards."""
        context, started = self.context, time.perf_counter()
        if context.inbox.tick:
            raise RuntimeError("an Executive runs once; make another for the next run")
        try:
            entries = dict.fromkeys(GOAL_KEYS, "") | {
                k: v for k, v in (blackboard or {}).items() if v is not None
            }
            if not isinstance(tree, Behaviour):
                tree = load_tree(tree, node_registry(context.settings.plugins), given=list(entries))
            running = Tree(tree, context, lambda: context.inbox.now, entries)
            self._begin(running, entries)
            self._conclude(running)
            context.result.seconds = dict(context.inbox.seconds, total=time.perf_counter() - started)
            self.journal.write("end", result=context.result.to_json())
        finally:
            self.journal.close()
        return context.result

    def halt(self) -> None:
        """End the run and stop the arm. Safe from any thread, and from a signal handler."""
        self.context.inbox.post(_HALT)

    def _begin(self, tree: Tree, entries: Mapping[str, Any]) -> None:
        context, settings = self.context, self.context.settings
        given = {key: value for key, value in entries.items() if isinstance(value, str | int | float)}
        cell = self._cell.model_dump(mode="json")
        self.journal.write(
            "start",
            settings=settings.model_dump(mode="json"),
            cell=cell,
            blackboard=given,
            tree=tree.describe(),
        )
        tree.subscribe(
            lambda path, status, message: self.journal.write(
                "node", path=path, status=status.name, message=message
            )
        )
        if settings.chosen_planner == "search":
            context.tell(
                "planning by search"
                + ("" if settings.endpoint or settings.planner else ", as no model endpoint is configured")
            )
        else:
            context.tell(
                f"planning with {settings.model or 'the model'}"
                + (f" at {settings.endpoint}" if settings.endpoint else "")
            )

    def _conclude(self, tree: Tree) -> None:
        context, result = self.context, self.context.result
        try:
            tree.setup()
            status = self._tick_to_end(tree)
        except KeyboardInterrupt:
            status = None
        except RobostreamError as error:
            status = Status.FAILURE
            self._fail_with(error)
        finally:
            self._wind_down(tree)
        context.end_step()
        if status is None:
            result.status, result.exit_status = "halted", INTERRUPTED
            result.reason = "interrupted; the arm was stopped"
        elif status is Status.FAILURE:
            result.reason = result.reason or f"the tree '{tree.root.name}' failed"
        else:
            result.status, result.reason, result.exit_status = "success", None, 0
        if result.status != "success":
            result.verified = None

    def _tick_to_end(self, tree: Tree) -> Status | None:
        """The tree's result, or None if the run was halted."""
        while _HALT not in self.context.inbox.collect():
            if self.journal.failure is not None:
                raise self.journal.failure
            if (status := tree.tick()) is not Status.RUNNING:
                return status
            if self.context.backend.lockstep and self.context.inbox.busy:
                self.context.inbox.wait(TICK_PERIOD)
            else:
                self.context.backend.advance(TICK_PERIOD)
        return None

    def _wind_down(self, tree: Tree) -> None:
        """A node that raises as it is halted or shut down must not cost the stop or the result."""
        for stage in (tree.halt, self._come_to_rest, tree.shutdown):
            try:
                stage()
            except Exception as error:
                self.context.tell(f"while the run was ending: {error}")

    def _come_to_rest(self) -> None:
        for _ in range(_STOPPING_TICKS):
            if self.context.driver.at_rest:
                return
            self.context.backend.advance(TICK_PERIOD)
            self.context.inbox.collect()
        self.context.tell("the arm has not confirmed that it stopped")

    def _fail_with(self, error: RobostreamError) -> None:
        """Bad input is only that while nothing has moved."""
        result = self.context.result
        cause = error.__cause__ if isinstance(error, NodeError) else error
        if isinstance(cause, ComponentError) or (
            isinstance(cause, InputError) and not self.context.driver.commands
        ):
            result.reason, result.exit_status = str(cause), cause.exit_status
        else:
            result.reason = str(error)
