import errno
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from compose.support import document
from robostream_bt import InputError, PlaceOn, open_resume, replay, resume
from robostream_bt.geometry import Pose
from robostream_bt.runs.explanation import explain
from robostream_bt.runs.journal_file import JournalFile
from runs.support import HIDDEN, SCENE, STACK, STACKED, fault, outcomes, record_run, records, resumed, rewrite

COMMAND = str(Path(sys.executable).with_name("robostream"))
CARRYING = [("crash", 1, "carry", 0.5)]


@pytest.mark.parametrize(
    ("crash", "expected"),
    [
        ("reaching", ["halted", "ok", "ok"]),
        ("gripping", ["halted", "ok", "ok"]),
        ("carrying", ["halted", "ok", "ok"]),
        ("letting go", ["ok", "ok"]),
        ("covered", ["ok", "ok"]),
        ("uncovering", ["ok", "halted", "ok"]),
    ],
)
def test_a_run_is_finished_from_any_moment_and_repeats_no_finished_step(copy_of, crash, expected):
    run = resumed(copy_of(crash))
    assert (run.report["status"], fault(run, HIDDEN), outcomes(run)) == ("success", None, expected)


def test_what_is_held_stays_held_until_it_is_set_down(copy_of):
    resumed(directory := copy_of("carrying"))
    (since,) = (record["n"] for record in records(directory, "resume"))
    opened = next(r for r in records(directory, "intent") if r["n"] > since and "width" in r)
    assert opened["label"] == "let go of brown cup"


def test_a_cup_that_was_moved_off_meanwhile_is_not_taken_for_a_finished_step(copy_of):
    with open_resume(copy_of("covered")) as run:
        physics = run.executive.context.backend._physics
        physics.put("cup", Pose.at((0.6, -0.2, 0.03)))
        run.execute()
    assert (fault(run, HIDDEN), outcomes(run)) == (None, ["halted", "ok", "ok"])


def test_an_object_that_was_taken_from_the_fingers_meanwhile_is_fetched_again(copy_of):
    with open_resume(copy_of("carrying")) as run:
        run.executive.context.backend._physics.put("cup", Pose.at((0.55, -0.15, 0.03)))
        run.execute()
    assert (fault(run, HIDDEN), outcomes(run)) == (None, ["halted", "ok", "ok"])


def test_a_torn_last_record_is_cut_off_and_a_resumed_run_replays(copy_of):
    journal = copy_of("uncovering") / "journal.jsonl"
    whole = journal.read_bytes()
    journal.write_bytes(whole + b'{"n":9999,"ti\0\0\0')
    assert resume(journal.parent).status == "success"
    assert journal.read_bytes().startswith(whole + b'{"n":')
    assert replay(journal.parent).identical


def test_a_tree_keeps_its_place_its_loop_and_its_blackboard_without_its_file(tmp_path):
    lines = (
        '<Script code="moved := 0"/><Tell message="begun"/>',
        '<ForEachObject description="cube" object="{cube}"><Sequence>',
        '<PlaceOn object="{cube}" on="table"/><Script code="moved += 1"/></Sequence></ForEachObject>',
        '<Tell message="{moved} moved"/>',
    )
    (tree := tmp_path / "tree.xml").write_text(document(*lines))
    record_run(tmp_path, tree, [("crash", 2, "return home", 0.3)])
    tree.unlink()
    run = resumed(tmp_path / "crash")
    told = [record["text"] for record in records(tmp_path / "crash", "notice")]
    assert (outcomes(run), told.count("begun"), told[-1]) == (["ok", "ok"], 1, "2 moved")


def test_a_tree_from_python_must_be_given_again(tmp_path):
    record_run(tmp_path, PlaceOn(object="blue cube", on="red cube"), CARRYING)
    with pytest.raises(InputError, match="built in Python"):
        resume(tmp_path / "crash")
    assert fault(resumed(tmp_path / "crash", PlaceOn(object="blue cube", on="red cube")), STACKED) is None


def test_a_run_with_a_goal_picture_is_resumed_after_its_folder_has_moved(tmp_path):
    def halt_at_once(run, record):
        if record["type"] == "step":
            run.executive.halt()

    record_run(tmp_path, "stack-three", listen=halt_at_once, scene=None)
    run = resumed(shutil.move(tmp_path / "run", tmp_path / "elsewhere"))
    assert outcomes(run) == ["halted", "ok", "ok"]


def test_a_run_that_succeeded_gives_its_result_again_and_is_left_as_it_is(copy_of):
    before = (journal := copy_of("run") / "journal.jsonl").read_bytes()
    assert (len(resume(journal.parent).steps), journal.read_bytes()) == (2, before)


def test_two_processes_cannot_drive_one_run(copy_of):
    with open_resume(directory := copy_of("covered")):
        second = subprocess.run([COMMAND, "resume", directory], capture_output=True, text=True)
    assert (second.returncode, "another process is driving" in second.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("checkpoint.json", b'{"format": 1, "tree"', "checkpoint is damaged"),
        ("checkpoint.json", b'{"format": 7}', "format 7"),
        ("checkpoint.json", None, "cannot read the run's checkpoint"),
        ("simulator/state.bin", b"\0" * 64, "world is damaged"),
    ],
)
def test_a_damaged_file_is_named_and_the_journal_is_left_alone(copy_of, name, content, words):
    before = (journal := copy_of("covered") / "journal.jsonl").read_bytes()
    path = journal.parent / name
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(InputError, match=words) as refusal:
        resume(journal.parent)
    assert (refusal.value.file, journal.read_bytes()) == (path, before)


def test_a_full_disk_stops_the_arm_and_the_run_goes_on_once_there_is_room(tmp_path, monkeypatch):
    append, full = JournalFile.append, []

    def append_until_full(self, line):
        append(self, line[:20] if full else line)
        if full:
            raise OSError(errno.ENOSPC, "No space left on device")
        full.extend([True] * (b'"label":"carry' in line))

    with monkeypatch.context() as patch:
        patch.setattr(JournalFile, "append", append_until_full)
        stopped = record_run(tmp_path, goal=STACK)
    backend = stopped.executive.context.backend
    assert (stopped.report["exit_status"], "No space left" in stopped.report["reason"]) == (3, True)
    assert (backend.arm.state().outcome != "moving", backend.record.end.gripped) == (True, "blue")
    assert fault(resumed(tmp_path / "run"), STACKED) is None


def test_after_kill_9_the_command_gives_every_step_with_its_truth(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    arguments = ["run", "--scene", "scene.yaml", "--goal", STACK, "--out", "out", "--realtime"]
    journal = tmp_path / "out" / "journal.jsonl"
    with subprocess.Popen([COMMAND, *arguments], cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and b'"label":"carry' in journal.read_bytes()):
            time.sleep(0.02)
        process.kill()
    again = [COMMAND, "resume", journal.parent, "--json", "--with", "realtime=false"]
    result = json.loads(subprocess.run(again, capture_output=True, check=True).stdout)
    assert [step["outcome"] for step in result["steps"]] == ["halted", "ok"]
    assert result["steps"][1]["truth"]["blue"][2] == pytest.approx(0.06, abs=0.002)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda start: None, "To carry on: robostream resume"),
        (lambda start: start["launch"].update(tree=None), "To carry on: build its tree again in Python"),
        (lambda start: start.update(resumable=False), None),
        (lambda start: start["settings"].update(plan_only=True), None),
    ],
)
def test_explain_suggests_a_resume_only_where_there_can_be_one(copy_of, change, advice):
    directory = copy_of("carrying")
    rewrite(directory, lambda record: record["type"] == "start" and change(record))
    said = [line for line in explain(directory).lines if "carry on" in line]
    assert [line[: len(advice or "")] for line in said] == [advice] * bool(advice)
