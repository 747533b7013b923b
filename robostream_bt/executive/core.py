"""Joins the parts of one run, and sees it through to its result."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import EXECUTIVE_TREE, GOAL_KEYS, node_registry
from robostream_bt.engine import NodeError, Status, Tree, load_tree
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.executive.assembly import Parts, assemble, introduce
from robostream_bt.executive.checkpoints import Saver, restore
from robostream_bt.executive.ticker import Halted, Host, Ticker
from robostream_bt.executive.tree_recorder import TreeRecorder
from robostream_bt.goals.request import GoalRequest
from robostream_bt.nodes.composing.library import nodes_of
from robostream_bt.nodes.preview import PlanShown
from robostream_bt.nodes.steadiness import CameraMoved
from robostream_bt.robot import Backend
from robostream_bt.runs.checkpoint import Resumption
from robostream_bt.runs.control import command_line
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.launch import Launch
from robostream_bt.runs.remote import CommandFile
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings

INTERRUPTED = 130


class Executive:
    """One run: one memory, one journal and one tree. Several can live in one process.

    Args:
        directory: the run directory, or its open journal; with None, nothing is written.
        parts: any of Parts, such as ``model`` or ``cell``, in place of what the settings would give.

    Attributes:
        host: sets up and ticks the tree, if it is given before the run.
    """

    def __init__(
        self,
        backend: Backend,
        settings: Settings | None = None,
        directory: str | Path | Journal | None = None,
        **parts: Any,
    ) -> None:
        settings = settings or Settings(planner="endpoint" if parts.get("model") else None)
        self.context = assemble(backend, settings, directory, Parts(**parts))
        self.journal = self.context.journal
        self.host: Host | None = None
        self._used = False

    def achieve(self, goal: str | GoalRequest) -> Result:
        """Run the executive's own loop on a goal. Plain text is read as relations."""
        request = GoalRequest(goal) if isinstance(goal, str) else goal
        return self.run(EXECUTIVE_TREE, asdict(request))

    def run(
        self,
        tree: str | Path | Behaviour,
        blackboard: Mapping[str, Any] | None = None,
        origin: Launch | Resumption | None = None,
    ) -> Result:
        """Tick a tree, given as an XML file or as its root, until it ends. The arm is at rest afterwards.

        ``origin`` says how to build the tree again, or where an earlier process left it.
        """
        context, started = self.context, time.perf_counter()
        if self._used:
            raise RuntimeError("an Executive runs once; make another for the next run")
        self._used = True
        with ExitStack() as stack:
            stack.callback(self.close)
            given = {key: value for key, value in (blackboard or {}).items() if value is not None}
            entries = dict.fromkeys(GOAL_KEYS, "") | given
            origin = origin or Launch(tree=str(tree) if isinstance(tree, str | Path) else None)
            if not isinstance(tree, Behaviour):
                tree = load_tree(tree, node_registry(context.settings.plugins), given=list(entries))
            running = Tree(tree, context, context.inbox.clock, entries)
            if isinstance(origin, Resumption):
                restore(context, running, origin, entries)
            directory = self.journal.directory
            remote = stack.enter_context(closing(CommandFile(directory))) if directory else None
            introduce(context, origin, given)
            self._conclude(running, Ticker(context, remote), origin)
            context.result.seconds = dict(context.inbox.seconds, total=time.perf_counter() - started)
            culprit = context.culprit if context.result.status == "failure" else None
            self.journal.write("end", result=context.result.to_json(), node=culprit)
        return context.result

    def command(self, command: str, argument: str = "") -> None:
        """Hand the next tick one of ``runs.control.COMMANDS``. Safe from any thread or a signal handler."""
        self.context.inbox.post(command_line(command, argument))

    def halt(self) -> None:
        """End the run and stop the arm."""
        self.command("halt")

    def close(self) -> None:
        """``run`` ends with this. Call it for an executive that is not run."""
        self.journal.close()
        self.context.motion.close()

    def _conclude(self, tree: Tree, ticker: Ticker, origin: Launch | Resumption) -> None:
        context, result = self.context, self.context.result
        trees, saver = [tree], Saver(context, tree)
        if isinstance(origin, Resumption) and not context.memory.is_empty:
            trees.insert(0, Tree(nodes_of("Reconcile"), context, context.inbox.clock, origin.known()))
        context.control.nodes = [node for each in trees for node in each.nodes]
        try:
            if all(self._succeeds(each, ticker, saver.save_if_due, each is tree) for each in trees):
                result.status, result.reason, result.exit_status = "success", None, 0
        except (Halted, KeyboardInterrupt) as interruption:
            result.status, result.exit_status = "halted", INTERRUPTED
            result.reason = "interrupted; the arm was stopped"
            if not isinstance(interruption, Halted):
                self.journal.write("cut", reason=result.reason)
        except RobostreamError as error:
            self._end_with(error)
        finally:
            stages = [*(each.halt for each in trees), ticker.come_to_rest, tree.shutdown, context.end_step]
            self._wind_down(stages)
        context.driver.keep_time()
        result.robot_seconds = context.driver.seconds
        if result.status != "success":
            result.verified = None

    def _succeeds(self, tree: Tree, ticker: Ticker, save: Callable[[], None], is_main: bool) -> bool:
        context, host = self.context, self.host if is_main else None
        recorder, since = TreeRecorder(tree, self.journal), context.inbox.clock()

        def between() -> None:
            recorder.note_feedback()
            save()

        host.setup(tree) if host else tree.setup()
        status = ticker.run(tree, host.tick if host else Tree.tick, between)
        if not is_main:
            context.inbox.idle += context.inbox.clock() - since  # the main tree's timeouts have waited
        if status is Status.FAILURE:
            context.result.reason = context.result.reason or f"the tree '{tree.root.name}' failed"
        return status is not Status.FAILURE

    def _wind_down(self, stages: list[Callable[[], None]]) -> None:
        """A node that raises as it is halted or shut down must not cost the stop or the result."""
        for stage in stages:
            try:
                stage()
            except Exception as error:
                self.context.tell(f"while the run was ending: {error}")

    def _end_with(self, error: RobostreamError) -> None:
        """Bad input is only that while nothing has moved."""
        context, result = self.context, self.context.result
        cause = error.__cause__ if isinstance(error, NodeError) else error
        context.culprit = error.path if isinstance(error, NodeError) else None
        if isinstance(cause, ComponentError) or not isinstance(error, NodeError):
            self.journal.write("cut", reason=str(cause))
        if isinstance(cause, ComponentError | PlanShown | CameraMoved) or (
            isinstance(cause, InputError) and not context.driver.commands
        ):
            result.reason, result.exit_status = str(cause), cause.exit_status
            result.status = "halted" if isinstance(cause, PlanShown) else "failure"
        else:
            result.reason = str(error)
