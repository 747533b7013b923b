"""Resumes after a failure, a halt or an earlier resume."""

import json
import shutil

import pytest

from compose.support import document
from robostream_bt import ComponentError, InputError, PlaceOn, WaitForChange, open_resume, replay, resume
from robostream_bt.geometry import Pose
from robostream_bt.runs.remote import send
from runs.support import HIDDEN, STACK, STACKED, fault, outcomes, record_run, records, resumed


def put(run, name, position):
    run.executive.context.backend._physics.put(name, Pose.at(position))


def test_a_goal_that_was_given_up_with_a_full_hand_is_tried_again(copy_of):
    with open_resume(directory := copy_of("carrying")) as failed:
        put(failed, "red", (-0.6, 0.0, 0.02))
        failed.execute()
    with open_resume(directory) as run:
        put(run, "red", (0.5, 0.1, 0.02))
        run.execute()
    assert (failed.report["status"], outcomes(failed)) == ("failure", ["halted", "ok"])
    assert (run.report["status"], replay(directory).identical) == ("success", True)


def test_a_step_that_went_wrong_keeps_its_outcome(tmp_path):
    def take_it_off(run, record):
        if record["type"] == "intent" and record["label"] == "return home":
            put(run, "blue", (0.42, -0.02, 0.02))

    failed = record_run(tmp_path, PlaceOn(object="blue cube", on="red cube"), listen=take_it_off)
    run = resumed(tmp_path / "run", PlaceOn(object="blue cube", on="red cube"))
    assert (outcomes(run), fault(run, STACKED)) == (["misplaced", "ok"], None)
    assert run.report["steps"][0]["reason"] == failed.report["steps"][0]["reason"]


def test_a_step_that_an_earlier_turn_left_open_does_not_stand_for_this_turns(tmp_path):
    lines = (
        '<LoopString queue="red cube;cup" value="{base}"><Fallback><ReactiveSequence>',
        """<ScriptCondition code="base == 'cup' || !late"/>""",
        '<PlaceOn object="blue cube" on="{base}"/></ReactiveSequence><Withdraw/></Fallback></LoopString>',
    )
    (tree := tmp_path / "tree.xml").write_text(document(*lines))

    def cut_short_then_halt(run, record):
        if record["type"] == "intent" and record["label"] == "return home":
            run.spec.tree.blackboard["late"] = True
        if record["type"] == "scene" and run.spec.tree.blackboard["late"]:
            run.executive.halt()

    halted = record_run(tmp_path, tree, listen=cut_short_then_halt, blackboard={"late": False})
    assert halted.report["status"] == "halted"
    steps = resume(tmp_path / "run").steps
    assert [step.directive.rpartition(" ")[2] for step in steps] == ["cube)", "cup)"]


def test_approvals_that_were_turned_on_stay_on(tmp_path):
    def be_careful(run, record):
        if record["type"] == "step":
            run.executive.command("approve", "on")
            run.executive.halt()

    record_run(tmp_path, goal=STACK, listen=be_careful)
    result = resume(tmp_path / "run", operator=lambda *_: "no")
    assert (result.reason, records(tmp_path / "run", "intent")[1:]) == (
        "the operator did not let the robot go on",
        [],
    )


def test_a_key_named_like_a_goals_picture_keeps_its_value(tmp_path):
    lines = '<Script code="depth += 1"/><Look/><Sleep msec="100"/><Tell message="{depth} deep"/>'
    (tree := tmp_path / "tree.xml").write_text(document(lines))

    def halt_in_sleep(run, record):
        if record.get("path", "").endswith("Sleep"):
            run.executive.halt()

    record_run(tmp_path, tree, listen=halt_in_sleep, blackboard={"depth": 1})
    resume(tmp_path / "run")
    assert records(tmp_path / "run", "notice")[-1]["text"] == "2 deep"


def test_a_run_survives_being_cut_off_at_each_motion_of_its_recovery(copy_of):
    directory = copy_of("carrying")
    for motions in (1, 2):
        with open_resume(directory) as run:
            intents = []

            def crash(record, run=run, intents=intents, motions=motions):
                intents += [record] * (record["type"] == "intent")
                if len(intents) == motions and record["time"] > intents[-1]["time"]:
                    run.executive.halt()

            run.executive.journal.subscribe(crash)
            run.execute()
        directory = shutil.move(directory, directory.with_name(str(motions)))
    run = resumed(directory)
    assert (fault(run, HIDDEN), outcomes(run)) == (None, ["halted", "ok", "ok"])


def test_a_command_to_a_resume_that_is_still_starting_is_refused_and_not_lost(copy_of):
    with open_resume(directory := copy_of("covered")), pytest.raises(InputError, match="send it again"):
        send(directory, "halt")


@pytest.mark.parametrize("part", ["memory", "tree", "step"])
def test_a_checkpoint_whose_parts_do_not_fit_is_named_and_nothing_moves(copy_of, part):
    before = (journal := copy_of("carrying") / "journal.jsonl").read_bytes()
    saved = json.loads((path := journal.with_name("checkpoint.json")).read_text())
    damaged = {
        "memory": {},
        "tree": saved["tree"] | {"blackboards": []},
        "step": saved["step"] | {"number": 9},
    }
    path.write_text(json.dumps(saved | {part: damaged[part]}))
    with pytest.raises(InputError, match="damaged") as refusal:
        resume(journal.parent)
    assert (refusal.value.file, journal.read_bytes()) == (path, before)


def test_a_cup_that_was_lifted_off_by_a_hand_written_step_is_set_down(tmp_path):
    lines = '<Cover object="red cube" with="cup"/><Uncover object="red cube"/>'
    (tree := tmp_path / "tree.xml").write_text(document(lines))
    record_run(tmp_path, tree, [("crash", 2, "carry", 0.3)])
    run = resumed(tmp_path / "crash")
    assert (run.report["status"], outcomes(run)) == ("success", ["ok", "halted", "ok"])
    assert run.report["truth"]["cup"][2] == pytest.approx(0.03, abs=0.002)


def test_a_wait_for_a_change_notices_one_that_came_while_the_run_was_down(tmp_path):
    def halt_in_sleep(run, record):
        if record.get("path", "").endswith("glance/Sleep"):
            run.executive.halt()

    record_run(tmp_path, WaitForChange(msec=1200), listen=halt_in_sleep)
    with open_resume(tmp_path / "run", WaitForChange(msec=1200)) as run:
        put(run, "red", (0.6, 0.1, 0.02))
        assert run.execute().status == "success"


def test_a_gripper_that_refuses_to_open_is_still_taken_to_hold_its_object(copy_of, monkeypatch):
    def refuse(_width):
        raise ComponentError("the gripper has a fault")

    with open_resume(copy_of("carrying")) as run:
        monkeypatch.setattr(run.executive.context.backend.gripper, "move", refuse)
        assert run.execute().exit_status == 3
    assert run.executive.context.memory.world.held.name == "brown cup"
