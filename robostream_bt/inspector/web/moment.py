"""The state of a run after some record of its journal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from robostream_bt.runs.journal import Record

_KEPT = frozenset({"goal", "plan", "scene", "glimpse", "control", "end"})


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
        tick_line, tree_line, question_line: where the tick began, the tree was set, the question was put.
        pause_line: where the run last came to a pause.
        latest: the last record of each type in _KEPT, and as "hand" what was gripped since the last scene.
    """

    line: int = 0
    offset: int = 0
    time: float = 0.0
    tick: int | None = None
    tick_line: int = 0
    tree_line: int = 0
    question_line: int = 0
    pause_line: int = 0
    tree: list[Record] = field(default_factory=list)
    nodes: dict[str, NodeState] = field(default_factory=dict)
    board: dict[tuple[str, str], Any] = field(default_factory=dict)
    latest: dict[str, Record] = field(default_factory=dict)

    def copy(self) -> Moment:
        return replace(self, nodes=dict(self.nodes), board=dict(self.board), latest=dict(self.latest))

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
                self.latest.pop("glimpse", None)
                self.latest.pop("hand", None)
            case "hand":
                moved = record["holds"] or self.latest.get("hand", {}).get("moved")
                self.latest["hand"] = {"moved": moved, "held": record["holds"] is not None}
            case "control":
                changed = {
                    key for key, value in record.items() if value != self.latest.get(kind, {}).get(key)
                }
                if "question" in changed:
                    self.question_line = self.line
                if record.get("paused") and changed & {"paused", "at"}:
                    self.pause_line = self.line
            case "start":
                for stale in ("end", "goal", "plan"):
                    self.latest.pop(stale, None)
            case "resume":
                self.latest.pop("end", None)
                self.latest.pop("control", None)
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
        }

    def _node_states(self) -> Iterator[Record | None]:
        """A state is ``stale`` if a node above has started afresh since, and has not come to this one."""
        began = [0]  # for each depth, the latest start of the nodes above
        for node in self.tree:
            state, above = self.nodes.get(node["path"]), began[node["depth"]]
            began[node["depth"] + 1 :] = [max(above, state.began if state else 0)]
            yield state and state._asdict() | {"stale": state.status == "IDLE" and state.line < above}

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
