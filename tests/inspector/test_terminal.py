import threading
from io import StringIO

import pytest
from rich.console import Console

from robostream_bt.inspector.terminal import TreeView, watch
from robostream_bt.runs.journal import Journal, read_journal

CALM = {"paused": False, "at": None, "breakpoints": [], "approving": False, "question": None, "choices": []}


def screen(run, **control):
    """What 80 by 24 characters show as the run's arm first moves."""
    console = Console(file=StringIO(), width=80, height=24)
    view = TreeView(console)
    for record in read_journal(run):
        view.take(record)
        if record["type"] == "intent":
            break
    view.take({"type": "control", "time": 1.0} | CALM | control)
    console.print(view)
    return console.file.getvalue().splitlines()


def piped(*records):
    journal, console = Journal(), Console(file=StringIO())
    with watch(journal, console):
        for type, fields in records:
            journal.write(type, **fields)
    return [line.partition(" s  ")[2] for line in console.file.getvalue().splitlines()]


def test_a_breakpoint_that_holds_the_run_is_marked_and_named(recorded):
    nodes = next(record["nodes"] for record in read_journal(recorded("slid")) if record["type"] == "tree")
    path = next(node["path"] for node in nodes if node["name"] == "ConfirmEffect")
    lines = screen(recorded("slid"), paused=True, at=path, breakpoints=[path])
    assert any("‖ ConfirmEffect ●" in line for line in lines)
    assert lines[-1].startswith("paused before ConfirmEffect")


@pytest.mark.parametrize("question", ["Carry on?", "Is it so very long? " * 7])
def test_a_question_is_last_on_a_screen_that_it_does_not_overfill(recorded, question):
    lines = screen(recorded("slid"), question=question, choices=["yes", "no"])
    assert lines[-1].rstrip().endswith("[yes/no]")
    assert len(lines) < 24


def test_a_pipe_is_told_of_each_change_of_control_once():
    armed = CALM | {"breakpoints": ["job/Look"]}
    held = armed | {"paused": True, "at": "job/Look"}
    assert piped(*(("control", state) for state in (CALM, armed, held, armed, CALM)), ("resume", {})) == [
        "breakpoint set on Look (in 'job')",
        "paused before Look (in 'job')",
        "carrying on",
        "breakpoint cleared from Look (in 'job')",
        "resumed from the journal",
    ]


def test_text_from_a_model_stays_text():
    assert piped(("notice", {"text": "[red]\x1b[2J"})) == ["[red] [2J"]


@pytest.mark.parametrize("terminal", [False, True])
def test_a_stalled_reader_holds_up_no_record_and_misses_none(terminal):
    stall, stalled, read_on = threading.Event(), threading.Event(), threading.Event()

    class Reader(StringIO):
        def write(self, text):
            if stall.is_set():
                stalled.set()
                waited.append(read_on.wait(60))
            return super().write(text)

    journal, waited = Journal(), []
    console = Console(file=Reader(), force_terminal=terminal, _environ={"TERM": "xterm"})
    with watch(journal, console):
        stall.set()
        journal.write("notice", text="first")
        assert stalled.wait(60)
        for number in range(200):
            journal.write("notice", text=f"line {number}.")
        read_on.set()
    assert all(waited)
    assert all(f"line {number}." in console.file.getvalue() for number in range(200))
