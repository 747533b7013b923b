import json
import math
import signal
import subprocess
import sys
import time
from io import StringIO
from pathlib import Path

import pytest
from PIL import Image
from rich.console import Console

from robostream_bt.inspector.terminal import TreeView
from robostream_bt.runs.journal import read_journal

COMMAND = str(Path(sys.executable).with_name("robostream"))
SCENE = """\
format: 1
objects:
  - {name: o1, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.50, 0.10], yaw: 20}
  - {name: o2, shape: cylinder, size: [0.04, 0.04, 0.05], color: [40, 90, 200], at: [0.45, -0.15]}
"""
STACK = ("run", "--scene", "scene.yaml", "--goal", "on(blue cylinder, red block)", "--out", "out", "--json")


def robostream(folder, *arguments, scene=SCENE):
    (folder / "scene.yaml").write_text(scene)
    return subprocess.run([COMMAND, *arguments], cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def stacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stacked")
    return robostream(folder, *STACK), folder / "out"


def test_the_result_is_one_json_object_with_the_truth_after_each_step(stacked):
    result = json.loads(stacked[0].stdout)
    (step,) = result["steps"]
    assert (stacked[0].returncode, result["format"], result["status"], result["verified"]) == (
        0,
        1,
        "success",
        "observed",
    )
    assert (step["directive"], step["source"], step["outcome"]) == (
        "place(blue cylinder, on=red cube)",
        "search",
        "ok",
    )
    assert math.dist(step["truth"]["o2"][:3], (0.5, 0.1, 0.065)) < 0.008
    assert result["truth"].keys() == {"o1", "o2"}


def test_a_pipe_gets_plain_lines_that_say_who_plans(stacked):
    assert "planning by search, as no model endpoint is configured" in stacked[0].stderr
    assert "\x1b" not in stacked[0].stderr


def test_a_run_leaves_a_picture_and_a_journal_that_knows_nothing_of_the_truth(stacked):
    assert Image.open(stacked[1] / "run.png").width > 800
    assert '"o1"' not in (stacked[1] / "journal.jsonl").read_text()
    assert [record["type"] for record in read_journal(stacked[1])][::-1][0] == "end"


def test_each_motion_comes_after_its_intent_was_synced(stacked):
    synced, was = False, "arrived"
    for record in read_journal(stacked[1]):
        now = record.get("arm", {}).get("outcome", was)
        if now == "moving" != was:
            assert synced
            synced = False
        synced |= any(name == "journal" for _, name, _ in record.get("jobs", []))
        was = now


def test_the_terminal_view_unfolds_the_running_branch(stacked):
    console = Console(file=StringIO(), width=100, height=40)
    view = TreeView(console)
    for record in read_journal(stacked[1]):
        view.take(record)
        if record.get("arm", {}).get("outcome") == "moving":
            break
    console.print(view)
    shown = console.file.getvalue()
    assert ("▶ RunSkill" in shown, "✓ Choose" in shown, "AskModel" in shown) == (True, True, False)
    assert len(shown.splitlines()) <= 40


@pytest.mark.parametrize(
    ("goal", "scene", "exit_status", "cause"),
    [
        (
            "on(green cube, red cube)",
            SCENE.replace("0.04, 0.05]", "0.04, 0.04]").replace(
                "[0.04, 0.04, 0.04], color: red", "[0.03, 0.03, 0.03], color: red"
            ),
            2,
            "there is: blue cylinder, red cube",
        ),
        ("on(red cube, blue cylinder) and on(blue cylinder, red cube)", SCENE, 2, "cyclic"),
        ("on(red cube", SCENE, 2, "column 1"),
        (
            "on(red cube, blue cylinder)",
            SCENE.replace("0.45, -0.15", "0.5, 0.11"),
            2,
            "scene.yaml:4: o2 overlaps o1",
        ),
        (
            "on(red cube, blue cylinder)",
            SCENE.replace("0.45, -0.15", "0.79, -0.22"),
            1,
            "out of the arm's reach",
        ),
    ],
)
def test_bad_input_names_its_cause_and_moves_nothing(tmp_path, goal, scene, exit_status, cause):
    done = robostream(tmp_path, "run", "--scene", "scene.yaml", "--goal", goal, "--json", scene=scene)
    assert (done.returncode, json.loads(done.stdout)["steps"]) == (exit_status, [])
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_ctrl_c_stops_the_arm(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, *STACK, "--realtime"], cwd=tmp_path, **pipes) as process:
        journal = tmp_path / "out" / "journal.jsonl"
        while process.poll() is None and not (
            journal.exists() and '"outcome":"moving"' in journal.read_text()
        ):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["status"], result["steps"][0]["outcome"]) == (130, "halted", "halted")
    assert [record["arm"]["outcome"] for record in read_journal(journal.parent) if "arm" in record][
        -1
    ] != "moving"


def test_a_snapshot_is_what_perceive_reads(tmp_path):
    assert robostream(tmp_path, "snapshot", "--scene", "scene.yaml", "--out", ".").returncode == 0
    found = robostream(tmp_path, "perceive", "color.png", "depth.png", "--camera", "camera.json").stdout
    assert ("red cube" in found, "blue cylinder" in found) == (True, True)


def test_bench_resumes_an_unfinished_sweep_and_reports_the_judges_count(tmp_path):
    command = ("bench", "tower-three", "--episodes", "2", "--seed", "5", "--jobs", "1", "--json")
    summary = json.loads(robostream(tmp_path, *command).stdout)
    assert (
        summary["success_rate"],
        summary["false_successes"],
        summary["tasks"]["tower-three"]["successes"],
    ) == (1, 0, 2)
    (scores,) = (tmp_path / "runs").iterdir()
    header, first, second = scores.read_text().splitlines()
    lie = json.dumps(json.loads(first) | {"success": False, "kind": "perception", "reason": "kept"})
    scores.with_suffix(".unfinished").write_text(f"{header}\n{lie}\n{second[:20]}")
    resumed = json.loads(robostream(tmp_path, *command).stdout)
    assert (resumed["episodes"], resumed["successes"], resumed["false_successes"]) == (2, 1, 1)
