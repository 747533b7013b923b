"""Tells ROS what a run's journal says: feedback, tree status, markers, events and the annotated image."""

from __future__ import annotations

import queue
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np
from robostream_interfaces.action import RunTask
from robostream_interfaces.msg import Event, NodeStatus, Step, TreeStatus
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from robostream_bt.executive import Executive
from robostream_bt.inspector.lines import Story
from robostream_bt.perception import Observation
from robostream_bt.perception.picture import draw_labels
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.markers import scene_markers
from robostream_bt.ros.messages import LATCHED, header, image, point
from robostream_bt.runs.journal import Record
from robostream_bt.runs.result import Result

_PERIOD = 0.1  # s between looks at what the journal has said


class Reports:
    """The tick only queues records, and the spinning thread publishes them. Since that thread also carries
    the arm's stops, scenes are drawn on another.

    Attributes:
        feedback: the run's latest.
    """

    def __init__(self, connection: Connection, base_frame: Callable[[], str]) -> None:
        node = connection.node
        self._connection, self._frame = connection, base_frame
        self._tree = node.create_publisher(TreeStatus, "~/tree", LATCHED)
        self._markers = node.create_publisher(MarkerArray, "~/markers", LATCHED)
        self._image = node.create_publisher(Image, "~/image", LATCHED)
        self._events = node.create_publisher(Event, "~/events", 100)
        self._records: queue.SimpleQueue[Record] = queue.SimpleQueue()
        self._painter = ThreadPoolExecutor(1, "painter")
        self._story = Story()
        self._nodes: dict[str, Any] = {}
        self._send_feedback: Callable[[Any], None] = lambda _: None
        self.feedback = RunTask.Feedback()
        connection.every(_PERIOD, self.flush)

    def follow(self, executive: Executive, send_feedback: Callable[[Any], None]) -> None:
        def listen(record: Record) -> None:
            self._records.put(record)
            if record["type"] == "scene":
                shown = self._painter.submit(
                    self._show, record["things"], executive.context.memory.observation
                )
                shown.add_done_callback(Future.result)  # so that an error is logged

        self._send_feedback, self._story = send_feedback, Story()
        executive.journal.subscribe(listen)

    def flush(self) -> None:
        tree_changed = False
        while not self._records.empty():
            record = self._records.get()
            tree_changed |= record["type"] in ("tree", "node")
            self._publish(record)
            for line in self._story.take(record):
                self._connection.node.get_logger().info(line.text)
        if tree_changed:
            self._tree.publish(TreeStatus(header=self._header(), nodes=list(self._nodes.values())))

    def finish(self, result: Result) -> Any:
        """Publish what is left, and give the action's result."""
        self.flush()
        self.feedback = RunTask.Feedback()
        return RunTask.Result(
            status=result.status,
            verified=result.verified or "",
            reason=result.reason or "",
            exit_status=result.exit_status,
            steps=[_step(asdict(step) | {"number": number}) for number, step in enumerate(result.steps, 1)],
            refused=[
                _step(asdict(refused) | {"number": 0, "outcome": "refused"}) for refused in result.refused
            ],
            run_dir=result.run_dir or "",
        )

    def close(self) -> None:
        self._painter.shutdown()

    def _publish(self, record: Record) -> None:
        match record:
            case {"type": "tree", "nodes": nodes}:
                self._nodes = {
                    node["path"]: NodeStatus(
                        status="IDLE", **{key: node[key] for key in ("path", "name", "id", "depth")}
                    )
                    for node in nodes
                }
            case {"type": "node", "path": path}:
                self._nodes[path].status, self._nodes[path].message = record["status"], record["message"]
            case {"type": "event", "event": event}:
                texts = {key: event[key] or "" for key in ("kind", "source", "subject", "text")}
                self._events.publish(Event(header=self._header(), place=point(event["place"]), **texts))
            case {"type": "step"}:
                self.feedback.step = _step(record)
                self._send_feedback(self.feedback)
            case {"type": "control"}:
                self.feedback.paused, self.feedback.choices = record["paused"], list(record["choices"])
                self.feedback.question = record["question"] or ""
                self._send_feedback(self.feedback)

    def _show(self, things: list[Record], observation: Observation) -> None:
        self._markers.publish(scene_markers(things, self._header()))
        picture = draw_labels(observation, {thing["label"] - 1: thing["name"] for thing in things})
        self._image.publish(image(np.asarray(picture), "rgb8", header(observation.frame.time)))

    def _header(self) -> Any:
        return header(self._connection.now(), self._frame())


def _step(fields: Mapping[str, Any]) -> Any:
    return Step(
        number=fields["number"],
        **{key: fields[key] or "" for key in ("directive", "source", "outcome", "reason")},
    )
