"""The state of a run after some record of its journal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from robostream_bt.runs.journal import Record

_KEPT = frozenset(
    {"goal", "plan", "scene", "space", "glimpse", "motion", "findings", "control", "session", "end"}
)
#: For each type of record, those of _KEPT that it makes out of date.
_OUTDATED = {
    "start": ("end", "goal", "plan", "findings", "motion"),
    "resume": ("end", "control", "motion", "session"),
    "scene": ("glimpse", "hand", "motion"),
    "refused": ("motion",),
    "end": ("motion",),
}


class NodeState(NamedTuple):
    """A node's status, and what it last did, which outlasts its return to IDLE.

    Attributes:
        last: RUNNING, SUCCESS, FAILURE, SKIPPED or HALTED.
        line, time: when it came to that.
        began: the first line of the tick in which it last started.
    """

    status: str
    last: str
    message: str
    line: int
    time: float
    began: int


@dataclass
class Moment:
    """Places in the journal are line numbers, from 1.

    Attributes:
        offset: the byte at which the next line begins.
        tick_line, tree_line: where the tick began, and the tree was set.
        latest: the last record of each type in _KEPT, and as "hand" what was gripped since the last scene.
        cameras: by name, each one's last ``frame`` and its ``time``; and if memory took that in, the camera's
            ``pose`` and each object's mask in ``labels``. The first camera's is the last that it took in.
        signals: by name, each one's ``value`` or ``problem``, and the ``time`` since when.
    """

    line: int = 0
    offset: int = 0
    time: float = 0.0
    tick: int | None = None
    tick_line: int = 0
    tree_line: int = 0
    tree: list[Record] = field(default_factory=list)
    nodes: dict[str, NodeState] = field(default_factory=dict)
    board: dict[tuple[str, str], Any] = field(default_factory=dict)
    latest: dict[str, Record] = field(default_factory=dict)

    cameras: dict[str, Record] = field(default_factory=dict)
    signals: dict[str, Record] = field(default_factory=dict)
    _taken_by: tuple[str, str] = ("", "")  # the last frame, and its camera

    def copy(self) -> Moment:
        changing = ("nodes", "board", "latest", "cameras", "signals")
        return replace(self, **{name: getattr(self, name).copy() for name in changing})

    def take(self, record: Record) -> None:
        self.time = max(self.time, record["time"])
        if record["tick"] != self.tick:
            self.tick, self.tick_line = record["tick"], self.line
        match kind := record["type"]:
            case "node":
                self._take_status(record["path"], record["status"], record["message"])
            case "board":
                self.board[record["scope"], record["key"]] = record["value"]
            case "tree":
                self.tree, self.tree_line, self.nodes, self.board = record["nodes"], self.line, {}, {}
            case "scene":
                self._take_scene(record)
            case "inbox":
                self._take_news(record)
            case "hand":
                moved = record["holds"] or self.latest.get("hand", {}).get("moved")
                self.latest["hand"] = {"moved": moved, "held": record["holds"] is not None}
            case "start" | "resume":
                self.cameras = {name: self.cameras.get(name, {}) for name in record.get("cameras", ())}
            case "end" if record.get("node") and record["result"]["status"] == "failure":
                self._take_failure(record["node"], record["result"]["reason"])
        for outdated in _OUTDATED.get(kind, ()):
            self.latest.pop(outdated, None)
        if kind in _KEPT:
            self.latest[kind] = record

    def to_json(self) -> dict[str, Any]:
        """Without the tree, which a page asks for once."""
        places = {name: getattr(self, name) for name in ("line", "time", "tick", "tick_line", "tree_line")}
        return {
            **self.latest,
            **places,
            "nodes": list(self._node_states()),
            "board": [[scope, key, value] for (scope, key), value in self.board.items()],
            "cameras": [view | {"name": name} for name, view in self.cameras.items()],
            "signals": [reading | {"name": name} for name, reading in self.signals.items()],
        }

    def _node_states(self) -> Iterator[Record | None]:
        """A state is ``stale`` if a node above has started afresh since, and has not come to this one."""
        began = [0]  # for each depth, the latest start of the nodes above
        for node in self.tree:
            state, above = self.nodes.get(node["path"]), began[node["depth"]]
            began[node["depth"] + 1 :] = [max(above, state.began if state else 0)]
            yield state and state._asdict() | {"stale": state.status == "IDLE" and state.line < above}

    def _take_news(self, record: Record) -> None:
        self.signals |= {name: it | {"time": self.time} for name, it in record.get("signals", {}).items()}
        heard = (entry for job in record.get("jobs", ()) for entry in job[2])
        for note in (entry["value"] for entry in heard if entry["source"] == "camera" and "value" in entry):
            self._taken_by = note["frame"], (name := note.get("camera") or self._first_camera)
            if name != self._first_camera:
                self.cameras[name] = {"frame": note["frame"], "time": self.time}

    def _take_scene(self, scene: Record) -> None:
        frame, name = self._taken_by
        labels = {thing["id"]: thing["label"] for thing in scene["things"]}
        view = {"frame": scene["frame"], "time": self.time, "pose": scene["camera"], "labels": labels}
        self.cameras[name if frame == scene["frame"] else self._first_camera] = view

    @property
    def _first_camera(self) -> str:
        return next(iter(self.cameras), "camera")

    def _take_failure(self, culprit: str, reason: str) -> None:
        """A node that raises has no status of its own: the tree is halted around it."""
        if (state := self.nodes.get(culprit)) and state.last == "FAILURE":
            return
        for path in (node["path"] for node in self.tree if f"{culprit}/".startswith(f"{node['path']}/")):
            state = self.nodes.get(path)
            if path == culprit or (state and state.last == "HALTED"):
                began, message = state.began if state else self.tick_line, reason * (path == culprit)
                self.nodes[path] = NodeState("IDLE", "FAILURE", message, self.line, self.time, began)

    def _take_status(self, path: str, status: str, message: str) -> None:
        before = self.nodes.get(path)
        if before is not None and status == "IDLE" and before.last != "RUNNING":
            self.nodes[path] = before._replace(status=status)
        elif before is not None and status == before.status:
            self.nodes[path] = before._replace(message=message)
        elif before is not None or status != "IDLE":
            last = "HALTED" if status == "IDLE" else status
            began = before.began if before and before.status == "RUNNING" else self.tick_line
            self.nodes[path] = NodeState(status, last, message, self.line, self.time, began)
