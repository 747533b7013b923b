import math
import threading

import numpy as np
import pytest

from robostream_bt import AskOperator, InputError, PlaceOn, Timeout, replay, resume
from robostream_bt.robot.trajectory import RAMP
from robostream_bt.runs.control import Control, command_line
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.remote import is_live, send
from robostream_sim.embedded.backend import EmbeddedBackend
from runs.support import HIDDEN, HIDE, STACK, STACKED, fault, outcomes, record_run, records


def test_a_pause_stops_the_arm_keeps_the_step_and_costs_no_timeout(tmp_path):
    stops, labels = [], [""]

    def pause_while_carrying(run, record):
        context = run.executive.context
        labels.append(record.get("label", labels[-1]))
        if labels[-1].startswith("carry") and record.get("arm", {}).get("outcome") == "moving" and not stops:
            stops.append(None)
            send(tmp_path / "run", "pause")
        if record.get("arm", {}).get("outcome") == "stopped" and len(stops) == 1:
            before = context.backend.arm.state().positions
            context.backend.advance(30.0)
            stops.append(np.abs(context.backend.arm.state().positions - before).max())
            send(tmp_path / "run", "resume")

    def tree():
        return Timeout(PlaceOn(object="blue cube", on="red cube"), msec=20_000)

    run = record_run(tmp_path, tree(), listen=pause_while_carrying)
    assert (outcomes(run), fault(run, STACKED), len(stops), stops[1] < 0.002) == (["ok"], None, 2, True)
    assert replay(tmp_path / "run", tree).identical


def test_many_quick_pauses_do_not_slow_a_motion_down(tmp_path):
    durations = []

    def stutter(run, record):
        if record["type"] == "intent" and record["label"].startswith("carry"):
            durations.append(record["duration"])
        outcome = record.get("arm", {}).get("outcome")
        if outcome == "moving" and 0 < len(durations) <= 20:
            run.executive.command("pause")
        if outcome == "stopped":
            run.executive.command("resume")

    run = record_run(tmp_path, goal=STACK, listen=stutter)
    assert (outcomes(run), fault(run, STACKED), len(durations)) == (["ok"], None, 21)
    assert max(durations) <= durations[0] + RAMP + 0.001


def test_a_breakpoint_holds_before_its_node_and_next_goes_to_the_following_leaf(tmp_path):
    held, commands = [], iter(["next", "next", "halt"])

    def debug(run, record):
        if record["type"] == "start":
            run.executive.command("break", "Examine")
        if record["type"] == "control" and record["at"]:
            held.append(record["at"].rpartition("/")[2])
            run.executive.command(next(commands))

    run = record_run(tmp_path, goal=STACK, listen=debug)
    assert (held, run.report["status"]) == (["Examine", "PreconditionsHold", "PlanMotion"], "halted")
    assert replay(tmp_path / "run").identical


def test_a_breakpoint_on_a_guard_holds_once_and_changes_nothing(tmp_path):
    held = []

    def debug(run, record):
        if record["type"] == "start":
            run.executive.command("break", "GripHolds")
        if record["type"] == "control" and record["at"]:
            held.append(record["at"])
            run.executive.command("resume")

    assert (outcomes(record_run(tmp_path, goal=STACK, listen=debug)), len(held)) == (["ok"], 1)


def test_step_carries_out_one_directive_and_pauses(tmp_path):
    finished = []

    def step_on(run, record):
        if record["type"] == "start":
            run.executive.command("pause")
        if record["type"] == "control" and record["paused"]:
            finished.append([step.outcome for step in run.executive.context.result.steps])
            run.executive.command("step")

    assert fault(record_run(tmp_path, goal=HIDE, listen=step_on), HIDDEN) is None
    assert finished == [[], ["ok"], ["ok", "ok"]]


def test_after_each_no_another_way_is_offered_until_the_run_says_that_there_is_none(tmp_path):
    report = record_run(tmp_path, goal=STACK, approve=True, operator=lambda *_: "no").report
    assert {refused["precondition"] for refused in report["refused"]} == {"approved"}
    assert (report["status"], records(tmp_path / "run", "intent")) == ("failure", [])
    assert "no other step leads to the goal" in report["reason"]
    offers = [(*motion["grasp"], *motion["release"]) for motion in records(tmp_path / "run", "motion")]
    assert len(set(offers)) == len(offers) == len(records(tmp_path / "run", "answer")) > 1
    assert replay(tmp_path / "run").identical

    asked = []
    resume(tmp_path / "run", approve=False, operator=lambda prompt, _: asked.append(prompt) or "no")
    assert asked[0].startswith("Carry out place(blue cube")


def test_the_other_spot_that_the_operator_agrees_to_is_where_the_object_goes(tmp_path):
    answers = iter(["no", "yes"])
    goal = "left_of(blue cube, brown cup)"
    run = record_run(tmp_path, goal=goal, approve=True, operator=lambda *_: next(answers))
    declined, agreed = (motion["destination"]["pose"][:2] for motion in records(tmp_path / "run", "motion"))
    end = run.report["truth"]["blue"][:2]
    assert (outcomes(run), math.dist(end, agreed) < 0.01, math.dist(end, declined) > 0.04) == (
        ["ok"],
        True,
        True,
    )


def test_a_command_that_was_meant_for_an_earlier_pause_or_question_lets_nothing_go():
    control = Control(journal := Journal(), approving=True)
    control.obey("pause")
    journal.tick = 5
    control.obey("pause")
    with control.asking("May it?", ("yes", "no"), "a step"):
        for command in (("resume", ""), ("step", ""), ("answer", "yes"), ("approve", "off")):
            control.obey(command_line(*command, since=0))
        assert (control.paused, control.answer, control.approving) == (True, None, True)
    control.obey(command_line("resume", since=5))
    assert not control.paused


def test_a_no_overrides_a_yes_that_has_not_been_acted_on_and_pauses_after_one_that_has():
    control = Control(Journal(), approving=True)
    with control.asking("May it?", ("yes", "no"), "a step"):
        for line in ("answer yes", "answer no", "approve off"):
            control.obey(line)
        assert (control.answer, control.needs_yes("a step"), control.needs_yes("another")) == (
            "no",
            True,
            False,
        )
    with control.asking("May it?", ("yes", "no"), "another"):
        control.obey("answer yes")
    control.obey("answer no")
    assert control.paused


@pytest.mark.parametrize("later", [("approve", "off"), ("answer", "yes")])
@pytest.mark.parametrize("at_terminal", [False, True])
def test_a_no_that_is_given_in_a_pause_is_not_lost(tmp_path, at_terminal, later):
    paused, said = threading.Event(), []

    def operator(_prompt, withdrawn):
        return "no" if at_terminal and paused.wait() else withdrawn.wait() and None

    def refuse_then_relent(run, record):
        command = run.executive.command
        if record["type"] == "control" and record["question"] and not said:
            said.append(command("pause"))
        elif record["type"] == "control" and record["paused"] and not paused.is_set():
            paused.set()
            commands = [*[("answer", "no")] * (not at_terminal), later, ("resume",)]
            threading.Timer(0.3, lambda: [command(*each) for each in commands]).start()
        elif record["type"] in ("answer", "intent"):
            said.append(record.get("answer"))
            run.executive.halt()

    record_run(tmp_path, goal=STACK, approve=True, operator=operator, listen=refuse_then_relent)
    assert said[1] == "no"


@pytest.mark.parametrize("command", [("answer", "yes"), ("approve", "off")])
def test_on_hardware_nothing_moves_until_the_operator_agrees(tmp_path, monkeypatch, command):
    monkeypatch.setattr(EmbeddedBackend, "hardware", True)

    def agree_then_halt(run, record):
        if record["type"] == "start":
            run.executive.command("answer", "yes")  # to no question, so it counts for none
        if record["type"] == "control" and record["question"] and record["approving"]:
            threading.Timer(0.2, send, (tmp_path / "run", *command)).start()
        if record["type"] == "intent":
            run.executive.halt()

    record_run(tmp_path, goal=STACK, listen=agree_then_halt)
    agreed = next(r for r in records(tmp_path / "run", "inbox") if r.get("commands") and r["tick"] > 1)
    assert agreed["n"] < records(tmp_path / "run", "intent")[0]["n"]
    assert records(tmp_path / "run", "start")[0]["settings"]["speed"] == 0.5


def test_a_trees_question_is_answered_by_command(tmp_path):
    def answer(run, record):
        run.executive.context.attended = True
        if record["type"] == "control" and record["question"]:
            send(tmp_path / "run", "answer", record["choices"][1])

    record_run(tmp_path, AskOperator(question="Which?", choices="left; right"), listen=answer)
    assert [record["answer"] for record in records(tmp_path / "run", "answer")] == ["right"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("pase",), "did you mean 'pause'"),
        (("approve", "maybe"), "takes on|off"),
        (("break",), "takes NODE"),
        (("pause",), "no process is driving"),
    ],
)
def test_a_command_that_cannot_be_obeyed_is_refused(hiding, command, words):
    assert not is_live(hiding / "run")
    with pytest.raises(InputError, match=words):
        send(hiding / "run", *command)


def test_a_mistyped_setting_is_told_even_to_a_run_that_has_succeeded(hiding):
    with pytest.raises(InputError, match="did you mean 'speed'"):
        resume(hiding / "run", sped=1)


def test_the_journal_follows_a_value_that_changes_in_place(hiding):
    stages = [record["value"] for record in records(hiding / "run", "board") if record["key"] == "task"]
    assert stages == ["stage 1 of 2", "stage 2 of 2"]
