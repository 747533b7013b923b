"""Joins a session's parts, and sees each of its trees through to a result."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import EXECUTIVE_TREE, GOAL_KEYS, node_registry
from robostream_bt.engine import NodeError, Status, Tree, load_tree
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.executive.assembly import Parts, assemble, introduce
from robostream_bt.executive.call_recorder import CallRecorder
from robostream_bt.executive.checkpoints import Saver, restore
from robostream_bt.executive.ticker import Halted, Host, Ticker
from robostream_bt.executive.tree_recorder import TreeRecorder
from robostream_bt.goals.request import GoalRequest
from robostream_bt.nodes import Context
from robostream_bt.nodes.composition.library import nodes_of
from robostream_bt.nodes.preview import PlanShown
from robostream_bt.nodes.steadiness import CameraMoved
from robostream_bt.robot import Backend, GripperState
from robostream_bt.runs.checkpoint import Checkpoint, Resumption
from robostream_bt.runs.control import command_line
from robostream_bt.runs.journal import Journal, Record
from robostream_bt.runs.launch import Launch
from robostream_bt.runs.remote import CommandFile
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings

INTERRUPTED = 130


class Executive:
    """Ticks one tree at a time, on one memory and one journal. Several can live in one process.

    Args:
        directory: the run directory, or its open journal; with None, nothing is written.
        parts: any of Parts, such as ``model`` or ``cell``, in place of what the settings would give.

    Attributes:
        host: sets up and ticks the tree, if it is given before a run.
        user_nodes: is given each tree before it runs, to record what a user's nodes do, or to play that back.
        left_midway: a run has ended without a look at what its last motion did.
        trusts_endpoint: False if someone else's run named it, so that the settings are not sealed.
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
        self.user_nodes: Callable[[Tree, Context], object] = CallRecorder
        self.trusts_endpoint = True
        self._runs, self._busy, self._closed = 0, threading.Lock(), False
        self.left_midway = False
        self._fingers = Resumption()  # what they were last told
        self.journal.subscribe(self._note)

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
        if self._closed or not self._busy.acquire(blocking=False):
            raise RuntimeError("the session is closed" if self._closed else "another run is under way")
        context, started = self.context, time.perf_counter()
        with ExitStack() as stack:
            stack.callback(self._busy.release)
            given = {key: value for key, value in (blackboard or {}).items() if value is not None}
            entries = dict.fromkeys(GOAL_KEYS, "") | given
            origin = origin or Launch(tree=str(tree) if isinstance(tree, str | Path) else None)
            if not isinstance(tree, Behaviour):
                tree = load_tree(tree, node_registry(context.settings.plugins), given=list(entries))
            running, directory = Tree(tree, context, context.inbox.clock, entries), self.journal.directory
            self.user_nodes(running, context)
            remote = stack.enter_context(closing(CommandFile(directory))) if directory else None
            remembers = self._runs > 0 or not context.memory.is_empty
            if self._runs:
                self._begin_afresh()
            self._runs += 1
            if isinstance(origin, Resumption):
                self._take_up(running, origin, entries)
            saver = stack.enter_context(closing(Saver(context, running, self._runs)))
            introduce(context, origin, given, saver.checkpoint() if remembers else None, self.trusts_endpoint)
            known = origin if isinstance(origin, Resumption) else self._fingers
            self._conclude(running, Ticker(context, remote), saver, known)
            if (
                context.topic or context.has_moved
            ):  # A question, or a line that was refused, leaves "it" as it was.
                context.earlier_topic, context.topic = context.topic, ()
            if context.result.status == "success":  # Any other is resumed from where it last stood.
                self.journal.checkpoint_due = True
                saver.save_if_due()
            context.result.seconds = dict(context.inbox.seconds, total=time.perf_counter() - started)
            result = replace(context.result, steps=context.result.steps[context.result.earlier_steps :])
            culprit = context.culprit if result.status == "failure" else None
            self._flush()  # storing the last frames may drop others
            context.camera.note_dropped()
            self.journal.write("end", result=result.to_json(), node=culprit)
            self._flush()
        return result

    def inherit(self, saved: Checkpoint) -> None:
        """Before its first run: take over an earlier session's memory. Raises InputError."""
        context = self.context
        context.memory.inherit(saved.memory)
        context.earlier_topic = tuple(id for id in saved.earlier_topic if id in context.memory.things)
        if not context.memory.is_empty:
            if (held := context.memory.world.held) and saved.grip_width is not None:
                context.driver.grip = GripperState(saved.grip_width, False, saved.grip_signal)
            self.left_midway = bool(held or context.memory.action or context.memory.touch)

    def command(self, command: str, argument: str = "") -> None:
        """Hand the next tick one of ``runs.control.COMMANDS``. Safe from any thread or a signal handler."""
        self.context.inbox.post(command_line(command, argument))

    def halt(self) -> None:
        """End the run and stop the arm."""
        self.command("halt")

    def close(self) -> None:
        """Let go of the journal and the motion planner. The backend stays open."""
        self._closed = True
        self.journal.close()
        self.context.motion.close()

    def _flush(self) -> None:
        with suppress(ComponentError):  # a full disk has ended the run already, and its reason says so
            self.journal.sync()

    def _note(self, record: Record) -> None:
        if record["type"] == "intent":
            self._fingers.note_intent(record)

    def _begin_afresh(self) -> None:
        """Memory stays, but the scene may have changed since its last look."""
        context, last = self.context, self.context.result
        steps = list(last.steps)
        context.result = Result(
            planner=last.planner, run_dir=last.run_dir, steps=steps, earlier_steps=len(steps)
        )
        context.culprit = context.looked_at = context.last_step = None
        context.earlier_commands = context.driver.commands
        context.memory.forget_failures()
        context.control.end_run()
        context.driver.reset_time()
        context.inbox.seconds.clear()

    def _take_up(self, tree: Tree, resumption: Resumption, entries: Mapping[str, Any]) -> None:
        restore(self.context, tree, resumption, entries)
        self._runs = resumption.checkpoint.run if resumption.checkpoint else 1
        self._fingers = Resumption(opening=resumption.opening, closed=resumption.closed)
        self.left_midway = not self.context.memory.is_empty

    def _conclude(self, tree: Tree, ticker: Ticker, saver: Saver, known: Resumption) -> None:
        context, result = self.context, self.context.result
        trees = [tree]
        if self.left_midway:
            trees.insert(0, Tree(nodes_of("Reconcile"), context, context.inbox.clock, known.known()))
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
        moved = (self.left_midway or context.has_moved) and not context.memory.is_empty
        self.left_midway = moved and result.status != "success" and not context.fresh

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
        context.culprit = _raiser(error)
        if isinstance(cause, ComponentError) or not isinstance(error, NodeError):
            self.journal.write("cut", reason=str(cause))
        if isinstance(cause, ComponentError | PlanShown | CameraMoved) or (
            isinstance(cause, InputError) and not context.has_moved
        ):
            result.reason, result.exit_status = str(cause), cause.exit_status
            result.status = "halted" if isinstance(cause, PlanShown) else "failure"
        else:
            result.reason = str(error)


def _raiser(error: BaseException | None) -> str | None:
    """The path of the innermost node that it came from. A Mission raises its nodes' errors anew."""
    if error is None:
        return None
    return _raiser(error.__cause__) or (error.path if isinstance(error, NodeError) else None)
