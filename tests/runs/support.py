"""Runs with a directory, and copies of it as a crash at a chosen moment would leave it."""

import json
import shutil
from pathlib import Path

from robostream_bt import open_resume, open_run
from robostream_bt.goals import parse_goal
from robostream_bt.runs.journal import read_journal
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.task import Episode
from robostream_sim.scene import Scene

SCENE = """\
format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.50, 0.10]}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.42, -0.02]}
  - {name: cup, shape: cup, size: [0.068, 0.068, 0.06], color: brown, at: [0.55, -0.15]}
"""
HIDE, HIDDEN = "covers(cup, red cube) then restored(all)", "covers(cup, red) then restored(all)"
STACK, STACKED = "on(blue cube, red cube)", "on(blue, red)"


def record_run(folder, what=None, crashes=(), listen=None, scene=SCENE, **options):
    """Run in ``folder/run``. Each crash is (name, step, the start of a motion's label, seconds into it)."""
    folder = Path(folder)
    if scene is not None:
        (folder / "scene.yaml").write_text(scene)
    steps, due = [], {}

    def crash_when_due(record):
        if record["type"] == "step" and record["outcome"] == "running":
            steps.append(record)
        for name, step, label, seconds in crashes:
            if record["type"] == "intent" and step == len(steps) and record["label"].startswith(label):
                due[name] = record["time"] + seconds
            if (
                record["type"] == "inbox"
                and record["time"] >= due.get(name, 1e9)
                and not (folder / name).exists()
            ):
                run.executive.journal.sync()
                shutil.copytree(folder / "run", folder / name)

    with open_run(what, scene=scene and folder / "scene.yaml", out=folder / "run", **options) as run:
        run.executive.journal.subscribe(crash_when_due)
        if listen:
            run.executive.journal.subscribe(lambda record: listen(run, record))
        run.execute()
    return run


def resumed(directory, *tree, **options):
    with open_resume(directory, *tree, **options) as run:
        run.execute()
    return run


def fault(run, goal):
    """What the judge has against a run, given the goal in the scene's names."""
    return judge(Episode(Scene(()), parse_goal(goal), {}), run.executive.context.backend.record).fault


def outcomes(run):
    return [step["outcome"] for step in run.report["steps"]]


def records(directory, kind):
    return [record for record in read_journal(directory) if record["type"] == kind]


def rewrite(directory, change):
    """Pass each record through ``change``, which alters it in place."""
    altered = list(read_journal(directory))
    for record in altered:
        change(record)
    (directory / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in altered))
