"""The state of the executive and of each part of its robot, on /diagnostics."""

from __future__ import annotations

from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import header
from robostream_bt.ros.robot import RosBackend

_PERIOD = 1.0  # s


def publish_diagnostics(connection: Connection, backend: RosBackend, activity: Callable[[], str]) -> None:
    publisher = connection.node.create_publisher(DiagnosticArray, "/diagnostics", 10)
    node = connection.node.get_fully_qualified_name().lstrip("/")

    def publish() -> None:
        states = [("executive", DiagnosticStatus.OK, activity())] + [
            (part, DiagnosticStatus.ERROR if problem else DiagnosticStatus.OK, problem or "ok")
            for part, problem in backend.problems.items()
        ]
        statuses = [
            DiagnosticStatus(
                name=f"{node}: {part}", level=level, message=message, hardware_id=backend.known_robot.name
            )
            for part, level, message in states
        ]
        publisher.publish(DiagnosticArray(header=header(connection.now()), status=statuses))

    connection.every(_PERIOD, publish)
