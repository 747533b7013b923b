"""The executive as a ROS node."""

from __future__ import annotations

import queue
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from robostream_interfaces.action import RunTask
from robostream_interfaces.srv import Answer
from std_srvs.srv import Trigger

from robostream_bt.api import open_run
from robostream_bt.consultation.questions import meant
from robostream_bt.errors import InputError, RobostreamError, choices
from robostream_bt.executive.core import INTERRUPTED
from robostream_bt.robot import load_robot
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.diagnostics import publish_diagnostics
from robostream_bt.ros.last_run import LastRun
from robostream_bt.ros.parameters import Parameters
from robostream_bt.ros.reports import Reports
from robostream_bt.ros.robot import RosBackend
from robostream_bt.ros.task_goal import TaskGoal, run_arguments
from robostream_bt.ros.tree_host import Host
from robostream_bt.runs.directory import unused_directory
from robostream_bt.runs.inheritance import inherited_from
from robostream_bt.runs.picture import draw_run
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings, load_settings

_COMMANDS = ("pause", "resume", "halt", "reset")
_STILL_HOLDING = "the gripper still holds something from the last task; take it, and open the gripper"


class ExecutiveNode:
    """Runs one task at a time, on the thread that calls ``serve``. ROS is answered on the connection's."""

    def __init__(self, connection: Connection) -> None:
        self._connection, node = connection, connection.node
        self._log = node.get_logger()
        self._task: TaskGoal | None = None
        self._closing = False
        self._queue: queue.SimpleQueue[tuple[Callable[[], object], Any] | None] = queue.SimpleQueue()
        self._parameters = Parameters(node, self._setting_changed)
        self._last_run = LastRun(self._parameters.runs, node.get_fully_qualified_name())
        self._host = Host(node)
        self._parameters.warn_of_unknown()
        config, named = self._parameters.config, self._parameters.robot
        self.backend = RosBackend(connection, config, load_robot(named or Settings().robot), bool(named))
        self._reports = Reports(connection, self.backend.base_frame)
        publish_diagnostics(connection, self.backend, self._activity)
        for command in _COMMANDS:
            node.create_service(Trigger, f"~/{command}", partial(self._command, command))
        node.create_service(Trigger, "~/forget", self._forget)
        node.create_service(Trigger, "~/recover", self._recover, callback_group=ReentrantCallbackGroup())
        node.create_service(Answer, "~/answer", self._answer)
        self._server = ActionServer(
            node,
            RunTask,
            node.resolve_topic_name("~/run_task"),
            self._execute,
            goal_callback=self._consider,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
        )

    def serve(self) -> None:
        """Until ``interrupt``."""
        self.backend.discover()
        self._connection.start()
        self._log.info(f"ready for a task on {self._connection.node.resolve_topic_name('~/run_task')}")
        while (entry := self._queue.get()) is not None:
            work, finished = entry
            self._connection.resolve(finished, work())
        self._reports.close()

    def interrupt(self) -> None:
        """Halt the task, and have ``serve`` return once its result is sent. Safe from a signal handler."""
        self._closing = True
        if (task := self._task) is None:
            self._queue.put(None)
        else:
            self._tell(task, "halt")

    def _run(self, task: TaskGoal) -> Result:
        directory = self._parameters.runs / unused_directory().name
        try:
            arguments = run_arguments(task.handle.request, directory)
            self.backend.connect()
            arguments = {**arguments, "after": self._remembered(directory)}
            with open_run(
                **arguments, out=directory, connected=self.backend, **self._parameters.settings(directory)
            ) as opened:
                memory = opened.executive.context.memory
                if self.backend.gripper.loaded and (memory.is_empty or memory.world.held is None):
                    raise RobostreamError(_STILL_HOLDING)
                self._parameters.keep_config(directory)
                self._last_run.keep(directory)
                opened.executive.host, opened.executive.context.attended = self._host, True
                self._reports.follow(opened.executive, task.handle.publish_feedback)
                task.attach(opened.executive)
                result = opened.execute()
            if not opened.executive.journal.failure:
                draw_run(directory)
        except RobostreamError as error:
            if task.halted:
                return Result("halted", reason="halted before anything moved", exit_status=INTERRUPTED)
            return Result(reason=str(error), exit_status=error.exit_status)
        except Exception as error:  # the client must hear of it, and the next task may well work
            self.backend.stop()
            self._log.error(traceback.format_exc())
            return Result(reason=f"the executive failed: {type(error).__name__}: {error}")
        return result

    def _remembered(self, directory: Path) -> Path | None:
        """The last run, unless it is damaged or was set up otherwise."""
        if not self._parameters.remember or (last := self._last_run.find()) is None:
            return None
        try:
            robot = self._parameters.robot or self.backend.robot.name
            given = load_settings(self._parameters.settings(directory) | {"robot": robot})
            if inherited_from(last, given)[1].model_dump() != given.model_dump():
                raise InputError("the last one had a cell or signals, which are no longer set")
        except InputError as error:
            self._log.warning(f"this task begins with no memory: {error}")
            return None
        return last

    def _consider(self, _: Any) -> Any:
        if self._task is None and not self._closing:
            return GoalResponse.ACCEPT
        self._log.warning(
            f"a goal was refused: {'the node is ending' if self._closing else 'a task is running'}"
        )
        return GoalResponse.REJECT

    def _accept(self, handle: Any) -> None:
        self._connection.impatient = False
        self._task = TaskGoal(handle)
        handle.execute()

    async def _execute(self, handle: Any) -> Any:
        assert self._task is not None
        self._queue.put((partial(self._run, self._task), finished := Future()))
        result: Result = await finished
        message, self._task = self._reports.finish(result), None
        self._log.info(f"{result.status}: {result.reason or result.verified or 'the tree succeeded'}")
        if result.status == "success":
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        if self._closing:
            self._queue.put(None)
        return message

    def _cancel(self, handle: Any) -> Any:
        if self._task is not None and self._task.handle == handle:
            self._tell(self._task, "halt")
        return CancelResponse.ACCEPT

    def _tell(self, task: TaskGoal, command: str, argument: str = "") -> None:
        task.command(command, argument)
        self._connection.impatient |= command == "halt"

    def _command(self, command: str, _: Any, response: Any) -> Any:
        response.success = self._task is not None
        if self._task is None:
            response.message = "no task is running"
        else:
            self._tell(self._task, command)
        return response

    def _forget(self, _: Any, response: Any) -> Any:
        response.success = self._task is None
        if self._task is None:
            self._last_run.forget()
        else:
            response.message = "a task is running"
        return response

    async def _recover(self, _: Any, response: Any) -> Any:
        def recover() -> tuple[bool, str]:
            try:
                return True, self.backend.recover()
            except RobostreamError as error:
                return False, str(error)

        if self._task is not None:
            response.message = "a task is running"
            return response
        self._connection.impatient = False
        self._queue.put((recover, finished := Future()))
        response.success, response.message = await finished
        return response

    def _answer(self, request: Any, response: Any) -> Any:
        self._reports.flush()
        feedback, text = self._reports.feedback, request.text.strip()
        try:
            if self._task is None or not feedback.question:
                raise InputError("no question is open")
            if feedback.choices and meant(text, feedback.choices) is None:
                raise InputError(f"'{text}' is no answer to it; {choices(text, feedback.choices)}")
            self._tell(self._task, "answer", text)
            response.success, response.message = True, feedback.question
        except InputError as error:
            response.message = str(error)
        return response

    def _setting_changed(self, name: str, value: Any) -> None:
        if name == "approve" and value is not None and self._task is not None:
            self._tell(self._task, "approve", "on" if value else "off")

    def _activity(self) -> str:
        feedback = self._reports.feedback
        if self._task is None:
            return "idle"
        if feedback.question:
            return f"waiting for an answer: {feedback.question}"
        return "paused" if feedback.paused else f"running {feedback.step.directive}".strip()
