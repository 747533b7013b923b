"""A replay takes what a user's nodes did from the journal, and runs none of their methods."""

import numpy as np
import py_trees
import pytest

from robostream_bt import Routine, Status, replay
from robostream_bt.engine import Action, Condition, Decorator, Fallback, InOut, Output, Sequence
from robostream_bt.engine.builtin import ReactiveSequence, ScriptCondition, Sleep, Timeout
from robostream_bt.memory import EventKind
from robostream_bt.nodes.composition.library import nodes_of
from runs.support import record_run, records, resumed, rewrite

COMMANDS = []


@pytest.fixture(autouse=True)
def _idle_devices():
    COMMANDS.clear()


class Weigh(Action):
    ports = (Output("grams", float),)

    def setup(self):
        COMMANDS.append("connect")

    def on_start(self):
        COMMANDS.append("tare")
        self.ticks = 0
        return Status.RUNNING

    def on_running(self):
        self.ticks += 1
        if self.ticks < 10:
            return Status.RUNNING
        self.write("grams", np.float32(120))
        return Status.SUCCESS

    def on_halted(self):
        COMMANDS.append("abort")

    def shutdown(self):
        COMMANDS.append("disconnect")


class DoorClosed(Condition):
    def check(self):
        COMMANDS.append("ask the door")
        return COMMANDS.count("ask the door") < 6


class Scan(Routine):
    def run(self):
        COMMANDS.append("trigger")
        code = yield from self.context.inbox.fetch("scanner", lambda: "4711")
        return self.fail(f"{code} is not ours")


class WithLamp(Decorator):
    def on_tick(self):
        if self.set_running():
            COMMANDS.append("lamp on")
        return self.child.execute()


class Horn(py_trees.behaviour.Behaviour):
    def initialise(self):
        COMMANDS.append("sound")

    def update(self):
        COMMANDS.append("listen")
        return py_trees.common.Status.SUCCESS if len(COMMANDS) > 3 else py_trees.common.Status.RUNNING

    def terminate(self, new_status):
        COMMANDS.append("silence")


class Broken(Action):
    def on_start(self):
        COMMANDS.append("spark")
        raise OSError("the port is gone")


class Pop(Action):
    ports = (InOut("queue", list),)

    def on_start(self):
        COMMANDS.append(self.blackboard["queue"].pop())
        return Status.SUCCESS


class Remark(Routine):
    def run(self):
        COMMANDS.append("remark")
        self.context.record(
            [self.context.memory.note(EventKind.STAGE_DONE, "noted", np.zeros(3), "me", None)]
        )
        return Status.SUCCESS
        yield


def weighing():
    return Sequence(Weigh(grams="{grams}"), ScriptCondition(code="grams == 120"))


TREES = {
    "an output that decides": (weighing, "success"),
    "a halt": (lambda: Timeout(Weigh(), msec=100), "failure"),
    "a guard": (lambda: ReactiveSequence(DoorClosed(), Sleep(msec=2000)), "failure"),
    "jobs of its own before ours": (lambda: Fallback(Scan(), nodes_of("Look")), "success"),
    "a decorator": (lambda: WithLamp(Sequence(nodes_of("Look"), weighing())), "success"),
    "py_trees": (lambda: py_trees.composites.Sequence("all", True, [Horn("horn"), weighing()]), "success"),
    "an error": (lambda: WithLamp(Broken()), "failure"),
}


@pytest.mark.parametrize(("tree", "status"), TREES.values(), ids=TREES)
def test_the_replay_is_identical_and_commands_nothing(tmp_path, tree, status):
    assert record_run(tmp_path, tree()).report["status"] == status
    assert COMMANDS
    COMMANDS.clear()
    found = replay(tmp_path / "run", tree)
    assert (found.divergence, COMMANDS) == (None, [])


def test_a_value_that_is_changed_in_place_is_kept(tmp_path):
    record_run(tmp_path, Pop(queue="{queue}"), blackboard={"queue": [1, 2]})
    (call,) = (r for r in records(tmp_path / "run", "call") if r["method"] == "on_tick")
    assert call["effects"] == [["write", "", "queue", [1]]]


def test_calls_that_go_alike_take_one_record(tmp_path):
    record_run(tmp_path, weighing())
    ticks = [
        (r["number"], r["returned"]) for r in records(tmp_path / "run", "call") if r["method"] == "on_tick"
    ]
    assert ticks == [(1, "RUNNING"), (11, "SUCCESS")]


def test_the_output_in_the_journal_is_the_one_that_counts(tmp_path):
    record_run(tmp_path, weighing())
    rewrite(tmp_path / "run", lambda r: r.get("effects") and r.update(effects=[["write", "", "grams", 7]]))
    assert (
        "FAILURE from the node task/Sequence/ScriptCondition"
        in replay(tmp_path / "run", weighing).divergence.replayed
    )


def test_a_breakpoint_under_a_users_decorator_and_a_resume_are_replayed(tmp_path):
    def tree():
        return WithLamp(Sequence(Sleep(msec=100), Weigh(name="held")))

    def halt_at_the_breakpoint(run, record):
        if record["type"] == "tree":
            run.executive.command("break", "held")
        elif record["type"] == "control" and record["paused"]:
            run.executive.halt()

    assert record_run(tmp_path, tree(), listen=halt_at_the_breakpoint).report["status"] == "halted"
    assert resumed(tmp_path / "run", tree()).report["status"] == "success"
    COMMANDS.clear()
    assert (replay(tmp_path / "run", tree).divergence, COMMANDS) == (None, [])


def test_a_run_of_a_release_that_kept_no_calls_commands_nothing_either(tmp_path):
    record_run(tmp_path, weighing())
    rewrite(tmp_path / "run", lambda record: record["type"] == "call" and record.update(type="unknown"))
    COMMANDS.clear()
    assert "no record of what the node task/Sequence/Weigh did" in str(
        replay(tmp_path / "run", weighing).divergence
    )
    assert COMMANDS == []


def test_a_node_that_changes_memory_is_ticked_only_if_its_class_says_so(tmp_path, monkeypatch):
    record_run(tmp_path, Remark())
    assert "ticked_in_replay" in str(replay(tmp_path / "run", Remark).divergence)
    assert COMMANDS == ["remark"]
    monkeypatch.setattr(Remark, "ticked_in_replay", True)
    assert (replay(tmp_path / "run", Remark).divergence, COMMANDS) == (None, ["remark", "remark"])
