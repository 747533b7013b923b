"""The terminal view: the tree, the current step and recent events; or plain lines in a pipe."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from robostream_bt.runs.journal import Journal, Record

_MARKS = {
    "RUNNING": ("▶", "bold yellow"),
    "SUCCESS": ("✓", "green"),
    "FAILURE": ("✗", "red"),
    "SKIPPED": ("–", "dim"),
    "IDLE": ("·", "dim"),
}
_EVENT_ROWS = 6
_FRAME_ROWS = 8  # the header and the panels' borders


def printable(text: str) -> str:
    """Text from a model or a file, with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def describe(record: Record) -> Text | None:
    """One line for a record that a person would want to read."""
    match record:
        case {"type": "notice", "text": text}:
            style = "yellow"
        case {"type": "goal"}:
            text, style = f"goal: {record['text']}", "bold"
        case {"type": "refused"}:
            text, style = f"refused {record['directive']} from {record['source']}: {record['reason']}", "red"
        case {"type": "step", "outcome": "running"}:
            text, style = (
                f"step {record['number']}: {record['directive']}, chosen by {record['source']}",
                "bold",
            )
        case {"type": "step", "outcome": outcome} if outcome != "ok":
            text, style = f"step {record['number']} {outcome}: {record['reason']}", "red"
        case {"type": "event", "event": event} if event["kind"] != "action done":
            text, style = (
                f"{event['text']} ({event['source']})",
                "green" if event["kind"] == "stage done" else "",
            )
        case _:
            return None
    return Text.assemble((f"{record['time']:6.1f} s  ", "dim"), (printable(text), style))


class TreeView:
    """Keeps the latest state of each node, and draws only the branches that are running."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._nodes: list[Record] = []
        self._states: dict[str, tuple[str, str]] = {}
        self._lines: deque[Text] = deque(maxlen=_EVENT_ROWS)
        self._goal, self._step = "", "looking"
        self.history: deque[Text] = deque(maxlen=400)

    def take(self, record: Record) -> None:
        if record["type"] == "tree":
            self._nodes, self._states = record["nodes"], {}
        elif record["type"] == "node":
            self._states[record["path"]] = record["status"], record["message"]
        elif record["type"] == "goal":
            self._goal = record["text"]
        elif record["type"] == "step":
            self._step = f"{record['number']}. {record['directive']}, chosen by {record['source']}"
        if line := describe(record):
            self._lines.append(line)
            self.history.append(line)

    def __rich__(self) -> RenderableType:
        rows = max(self._console.height - _EVENT_ROWS - _FRAME_ROWS, 4)
        tree = list(self._rows())
        running = max((index for index, (state, _) in enumerate(tree) if state == "RUNNING"), default=0)
        first = max(0, min(running + 4 - rows, len(tree) - rows))
        return Group(
            _line(Text.assemble(("goal  ", "dim"), (printable(self._goal), "bold"))),
            _line(Text.assemble(("step  ", "dim"), printable(self._step))),
            _panel("tree", [row for _, row in tree[first : first + rows]], min(rows, 24)),
            _panel("events", list(self._lines), _EVENT_ROWS),
        )

    def _rows(self) -> Iterator[tuple[str, Text]]:
        folded_below: int | None = None
        for node in self._nodes:
            if folded_below is not None and node["depth"] > folded_below:
                continue
            state, message = self._states.get(node["path"], ("IDLE", ""))
            folded_below = None if state == "RUNNING" else node["depth"]
            mark, style = _MARKS[state]
            kind = "" if node["name"] == node["id"] else f"  {node['id']}"
            note = f"  {message}" if message and state != "IDLE" else ""
            label = (f"{mark} {printable(node['name'])}", style)
            yield (
                state,
                Text.assemble(("│ " * node["depth"], "dim"), label, (kind, "dim"), (printable(note), "cyan")),
            )


def _line(text: Text) -> Text:
    text = text.copy()
    text.no_wrap, text.overflow = True, "ellipsis"
    return text


def _panel(title: str, lines: list[Text], least: int) -> Panel:
    return Panel(
        Group(*map(_line, lines)),
        title=title,
        title_align="left",
        border_style="dim",
        height=max(least, len(lines)) + 2,
    )


@contextmanager
def watch(journal: Journal, console: Console) -> Iterator[None]:
    """Show a run while it lasts. On a terminal, its story is left behind as plain lines."""
    if not console.is_terminal or console.is_dumb_terminal:
        journal.subscribe(
            lambda record: console.print(line, soft_wrap=True) if (line := describe(record)) else None
        )
        yield
        return
    view = TreeView(console)
    journal.subscribe(view.take)
    try:
        with Live(view, console=console, refresh_per_second=8, transient=True):
            yield
    finally:
        for line in view.history:
            console.print(line, soft_wrap=True)
