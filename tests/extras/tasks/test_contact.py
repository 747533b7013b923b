"""Picking, pushing and pressing in the simulator, and what happens when they are cut short."""

from dataclasses import replace

import pytest

import robostream_bt
from robostream_bt import replay
from robostream_bt.geometry import Kind, Shape
from robostream_sim.drives import ArmDrive
from robostream_sim.scene.contents import Mount
from robostream_skills.pushing.ways import FORCE_LIMIT
from runs.support import fault, outcomes, record_run, records, resumed
from scenes import run, scene_of
from worlds import piece

BUTTONS = """\
format: 1
objects:
  - {name: red, shape: button, size: [0.06, 0.06, 0.03], color: red, at: [0.50, 0.10]}
  - {name: blue, shape: button, size: [0.05, 0.05, 0.025], color: blue, at: [0.45, -0.10]}
"""
CRATE = """\
format: 1
objects:
  - {name: red, shape: box, size: [0.1, 0.1, 0.04], color: red, at: [0.50, -0.10]}
  - {name: green, shape: marker, size: [0.12, 0.12, 0.001], color: green, at: [0.50, 0.10]}
"""
RED, MARKER = piece("red cube", at=(0.5, -0.08)), piece("green marker", at=(0.5, 0.08))
SLIDE = "on(red cube, green marker) and pushed(red cube)"


def sense_force(monkeypatch, feels):
    if not feels:
        execute = ArmDrive.execute
        monkeypatch.setattr(ArmDrive, "execute", lambda arm, trajectory, limit=None: execute(arm, trajectory))


def labels(found):
    return [record["label"] for record in found if record["type"] == "intent"]


def test_a_run_may_end_with_an_object_held_and_a_slip_on_the_way_is_got_over():
    done = run(scene_of(RED, disturbances=[{"during_step": 1, "drop": True}]), "held(red cube)")
    assert (done.outcomes, done.result.verified, done.fault("held(red cube)")) == (
        ["slipped", "ok"],
        "observed",
        None,
    )
    assert [event["source"] for event in done.events("moved unexpectedly")] == ["action 1"]
    assert len(done.events("appeared")) == 1


def test_a_later_stage_sets_down_what_is_held():
    goal = "held(red cube) then on(red cube, green marker)"
    done = run(scene_of(RED, MARKER), goal)
    assert (done.outcomes, done.fault(goal)) == (["ok", "ok"], None)


def test_a_tray_is_pushed_over_a_marker_in_two_strokes_that_are_one_planned_step():
    tray = piece("red tray", at=(0.5, -0.1), shape=Shape(Kind.TRAY, (0.11, 0.1, 0.025)), yaw=30)
    done = run(scene_of(tray, MARKER), goal := "on(red tray, green marker)")
    assert (done.result.status, done.outcomes, done.fault(goal)) == ("success", ["ok"], None)
    assert [event["source"] for event in done.events("moved as planned")] == ["action 1"]


def test_a_push_that_falls_short_is_corrected_within_its_step():
    moved = [{"during_step": 1, "move": "green marker", "to": (0.58, 0.12)}]
    done = run(scene_of(RED, MARKER, disturbances=moved), SLIDE)
    assert (done.outcomes, done.fault(SLIDE)) == (["ok"], None)
    assert labels(done.records).count("close the fingers") > 1


@pytest.mark.parametrize("feels", [True, False])
def test_a_push_against_what_is_fixed_stops_on_force_or_on_a_stall_and_backs_off(feels, monkeypatch):
    sense_force(monkeypatch, feels)
    scene = scene_of(RED, MARKER)
    done = run(replace(scene, objects=(replace(scene.objects[0], mount=Mount()), scene.objects[1])), SLIDE)
    assert (done.result.status, set(done.outcomes)) == ("failure", {"blocked"})
    assert "too heavy, fixed or caught" in done.result.reason
    motions = labels(done.records)
    last = max(index for index, label in enumerate(motions) if label == "push red cube")
    assert motions[last + 1 : last + 4] == ["back off", "rise", "return home"]


def test_a_push_against_what_yields_never_adds_up_its_force_limit(monkeypatch):
    scene, forces, control = scene_of(RED, MARKER), [], ArmDrive.control
    cube, marker = scene.objects
    sprung = replace(cube, mount=Mount(marker.name, (0.0, 1.0, 0.0), 0.3, sprung=True))

    def measured(arm):
        forces.append(arm._servos.force())
        control(arm)

    monkeypatch.setattr(ArmDrive, "control", measured)
    done = run(replace(scene, objects=(sprung, marker)), SLIDE)
    assert set(done.outcomes) == {"blocked"}
    assert FORCE_LIMIT < max(abs(force[1]) for force in forces) < 1.25 * FORCE_LIMIT


def test_to_slide_something_on_the_table_is_to_move_it():
    done = run(scene_of(RED), "on(red cube, table) and pushed(red cube)")
    assert (done.outcomes, done.fault("pushed(red cube)")) == (["ok"], None)


def test_a_correction_waits_for_its_own_yes(tmp_path):
    questions = []

    def operator(question, withdrawn):
        questions.append(question.split()[0])
        return "yes" if len(questions) == 1 else "no"

    scene = tmp_path / "scene.yaml"
    scene.write_text(CRATE + "disturbances: [{during_step: 1, move: green, to: [0.6, 0.17]}]")
    robostream_bt.run(
        goal="on(red block, green marker)", scene=scene, approve=True, operator=operator, out=tmp_path / "run"
    )
    assert questions[:2] == ["Carry", "Correct"]
    assert labels(records(tmp_path / "run", "intent")).count("close the fingers") == 1


@pytest.mark.parametrize(
    ("also", "reason"), [("upright(red cube)", "stages of their own"), ("held(blue cube)", "one gripper")]
)
def test_what_cannot_be_checked_or_done_with_an_object_in_the_hand_is_refused(also, reason):
    done = run(scene_of(RED, piece("blue cube")), f"held(red cube) and {also}")
    assert (done.result.exit_status, done.outcomes, reason in done.result.reason) == (2, [], True)


def test_a_run_that_crashed_in_a_push_backs_off_before_it_rises_and_finishes(tmp_path):
    record_run(tmp_path, goal="on(red block, green marker)", scene=CRATE, crashes=[("crash", 1, "push", 1.5)])
    assert replay(tmp_path / "run").identical
    again = resumed(tmp_path / "crash")
    (since,) = (record["n"] for record in records(tmp_path / "crash", "resume"))
    motions = labels(r for r in records(tmp_path / "crash", "intent") if r["n"] > since)
    assert list(dict.fromkeys(motions))[:2] == ["back off", "rise"]
    assert (outcomes(again), fault(again, "on(red, green)")) == (["halted", "ok"], None)


def test_a_pause_in_a_push_is_no_stall(tmp_path):
    seen = []

    def pause_once(run, record):
        if record["type"] == "intent":
            seen.append((record["label"], record["time"]))
        pushing = [time for label, time in seen if label.startswith("push")]
        outcome = record.get("arm", {}).get("outcome")
        if outcome == "moving" and len(pushing) == 1 and record["time"] > pushing[0] + 1:
            run.executive.command("pause")
        if outcome == "stopped":
            run.executive.context.backend.advance(2.0)
            run.executive.command("resume")

    done = record_run(tmp_path, goal="on(red block, green marker)", scene=CRATE, listen=pause_once)
    assert (outcomes(done), fault(done, "on(red, green)")) == (["ok"], None)
    assert sum(label.startswith("push") for label, _ in seen) > 1


def test_buttons_are_pressed_as_often_as_asked_even_across_a_crash(tmp_path):
    goal = "pressed(red button) then pressed(blue button) then pressed(red button)"
    done = record_run(tmp_path, goal=goal, scene=BUTTONS, crashes=[("crash", 2, "release", 0.1)])
    assert (outcomes(done), done.report["verified"]) == (["ok"] * 3, "remembered")
    assert done.executive.context.backend.record.pressed == {"red", "blue"}
    assert outcomes(resumed(tmp_path / "crash")) == ["ok"] * 3


@pytest.mark.parametrize(("feels", "reason"), [(True, "does not give way"), (False, "needs force sensing")])
def test_a_solid_block_does_not_count_as_pressed(feels, reason, monkeypatch):
    sense_force(monkeypatch, feels)
    done = run(scene_of(RED), "pressed(red cube)")
    assert (done.result.status, reason in done.result.reason) == ("failure", True)
