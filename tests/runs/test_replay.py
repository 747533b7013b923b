import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from robostream_bt import InputError, Routine, Status, replay, run
from robostream_bt.models.chat import ModelUnavailableError, Reply
from robostream_bt.robot import parallel_gripper
from runs.support import SCENE, STACK, record_run, rewrite

COMMAND = str(Path(sys.executable).with_name("robostream"))


def test_a_run_replays_with_no_simulator_or_motion_planner_and_gives_its_result(hiding):
    program = (
        "import sys; from robostream_bt import replay; found = replay(sys.argv[1]);"
        "print(found.identical, found.decisions > 100, len(found.to_json()['steps'][1]['truth']),"
        " 'robostream_sim.embedded' in sys.modules, 'robostream_skills.motion.builtin' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program, hiding / "run"], capture_output=True, text=True)
    assert printed.stdout.split() == ["True", "True", "3", "False", "False"]


def test_a_killed_run_replays_as_far_as_it_got(hiding):
    found = replay(hiding / "carrying")
    assert (found.identical, found.result.status, len(found.result.steps)) == (True, "halted", 1)


def test_a_swapped_frame_is_named_with_what_it_changed(copy_of):
    frames = copy_of("run") / "frames"
    shutil.copytree(frames / "00001", frames / "00002", dirs_exist_ok=True)
    printed = subprocess.run([COMMAND, "replay", frames.parent, "--json"], capture_output=True, text=True)
    result = json.loads(printed.stdout)
    assert (printed.returncode, result["status"], result["replay"]["altered_frames"]) == (
        1,
        "failure",
        ["frames/00002"],
    )
    assert (result["replay"]["divergence"]["frame"], result["replay"]["divergence"]["step"]) == (
        "frames/00002",
        1,
    )
    assert "red cube" in result["reason"] or "brown cup" in result["reason"]


def test_a_frame_altered_where_it_does_not_matter_is_still_reported(copy_of):
    path = copy_of("reaching") / "frames" / "00001" / "color.png"
    pixels = np.array(Image.open(path))
    pixels[0, 0] ^= 1
    Image.fromarray(pixels).save(path)
    found = replay(path.parents[2])
    assert (found.identical, found.altered_frames) == (True, ("frames/00001",))


def test_another_setting_gives_a_divergence_at_the_first_decision_that_it_changes(hiding):
    divergence = replay(hiding / "carrying", grip_tolerance=1e-6).divergence
    assert (divergence.recorded, divergence.replayed) == (
        "the gripper holding #1",
        "the motion 'open the fingers again'",
    )


def test_another_threshold_in_the_code_gives_a_divergence(hiding, monkeypatch):
    monkeypatch.setattr(parallel_gripper, "SLIP", -0.01)
    replayed = replay(hiding / "carrying").divergence.replayed
    assert (replayed.startswith("FAILURE from the node"), replayed.endswith("/GripHolds")) == (True, True)


def test_a_run_that_waits_for_a_bottle_to_lie_still_replays(tmp_path):
    assert run("rearrange-both", seed=2003, out=tmp_path / "run").status == "success"
    assert replay(tmp_path / "run").identical


def test_altered_arm_feedback_gives_a_divergence(copy_of):
    def bend(record):
        if record.get("arm", {}).get("outcome") == "arrived" and record["time"] > 1:
            record["arm"]["outcome"] = "fault"

    rewrite(directory := copy_of("carrying"), bend)
    assert "FAILURE from the node" in replay(directory).divergence.replayed


def test_a_missing_frame_is_bad_input(copy_of):
    shutil.rmtree((directory := copy_of("reaching")) / "frames" / "00001")
    with pytest.raises(InputError, match="00001: this frame is gone"):
        replay(directory)


def test_a_models_replies_and_outages_and_a_recovery_are_replayed(tmp_path, monkeypatch):
    answers = iter(['{"skill": "place_on", "object": "red cube", "on": "red cube"}', "no JSON here"])

    class Model:
        def ask(self, question):
            if (answer := next(answers, None)) is None:
                raise ModelUnavailableError("the server is away")
            return Reply(answer)

    with monkeypatch.context() as patch:
        patch.setattr("robostream_bt.executive.assembly.open_model", lambda settings: Model())
        scene = SCENE + "disturbances: [{during_step: 1, move: red, to: [0.6, 0.2]}]"
        report = record_run(tmp_path, goal=STACK, scene=scene, planner="endpoint").report
    assert (len(report["refused"]), report["steps"][0]["outcome"]) == (2, "interrupted")
    assert replay(tmp_path / "run").identical
    assert "request to the model" in replay(tmp_path / "run", cstg=False).divergence.replayed


def test_a_users_device_is_not_asked_again(tmp_path):
    readings = []

    class Weigh(Routine):
        def run(self):
            grams = yield from self.context.inbox.fetch("scale", lambda: readings.append(120) or 120)
            return Status.SUCCESS if grams == 120 else Status.FAILURE

    record_run(tmp_path, Weigh())
    assert (replay(tmp_path / "run", Weigh).identical, readings) == (True, [120])


def test_a_gap_in_the_journal_is_named_and_not_taken_for_a_divergence(copy_of):
    lines = (journal := copy_of("reaching") / "journal.jsonl").read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join([*lines[:20], b"\0" * 50, *lines[20:]]))
    with pytest.raises(InputError, match="record 20 is missing"):
        replay(journal.parent)


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda text: text.replace("\n", "\r").encode(), "LF or CRLF"),
        (lambda text: text.encode("utf-16"), "UTF-8"),
        (lambda text: text.replace('"format":1', '"format":"1"', 1).encode(), "format '1'"),
    ],
)
def test_a_journal_in_another_form_is_refused_for_what_it_is(copy_of, save, words):
    journal = copy_of("reaching") / "journal.jsonl"
    journal.write_bytes(save(journal.read_text()))
    with pytest.raises(InputError, match=words):
        replay(journal.parent)
