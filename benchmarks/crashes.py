"""Kills runs at random moments, resumes them, and judges them from true poses. Then replays them.

python benchmarks/crashes.py [--kills 50] [--replays 25] [--seed 1000]
"""

from __future__ import annotations

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from robostream_bt import InputError, open_resume, replay
from robostream_bt.api.resumption import AlreadyDone
from robostream_bt.runs.journal import FILE_NAME, read_journal
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.suites import TASKS

NAMES = ("hide-and-restore", "stack-three", "hide-and-restore", "stack-five")
BYTES_A_STEP = 85_000  # of journal, by which a moment is chosen whatever the machine's speed
ROBOSTREAM = str(Path(sys.executable).with_name("robostream"))


def kill_midway(name: str, seed: int, directory: Path, luck: random.Random) -> None:
    size, journal = luck.uniform(0, BYTES_A_STEP * len(TASKS[name].solution)), directory / FILE_NAME
    command = [ROBOSTREAM, "run", name, "--seed", str(seed), "--out", str(directory)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size >= size):
            time.sleep(0.005)
        time.sleep(luck.uniform(0, 0.1))
        process.kill()


def trial(name: str, seed: int, directory: Path, luck: random.Random) -> Counter[str]:
    kill_midway(name, seed, directory, luck)
    try:
        before = list(read_journal(directory))
        with open_resume(directory) as run:
            result = run.execute()
    except AlreadyDone:
        shutil.rmtree(directory)
        return trial(name, seed, directory, luck)  # it ended before the kill, which shows nothing
    except InputError as error:
        print(f"{name} {seed}: {error}")
        return Counter(["unreadable"])
    fault = judge(TASKS[name].episode(seed), run.executive.context.backend.record).fault
    holding = next((record["holds"] for record in reversed(before) if record["type"] == "hand"), None)
    things = next((record["things"] for record in reversed(before) if record["type"] == "scene"), [])
    doing = next((record["label"] for record in reversed(before) if record["type"] == "intent"), "nothing")
    done = sum(step.outcome == "ok" for step in result.steps)
    print(
        f"{name} {seed}: killed in '{doing}'; {result.status} in {done} steps; {fault or result.reason or ''}"
    )
    return Counter(
        {
            "judged successes": result.status == "success" and fault is None,
            "false successes": result.status == "success" and fault is not None,
            "more finished steps than the optimum": done > len(TASKS[name].solution),
            "killed with an object in the gripper": holding is not None,
            "killed with an object under the cup": any(thing["cover"] for thing in things),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--replays", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    totals: Counter[str] = Counter({"unreadable": 0, "identical replays": 0})
    for number in range(options.kills):
        seed = options.seed + number
        with tempfile.TemporaryDirectory() as folder:
            directory = Path(folder, "run")
            totals.update(trial(NAMES[number % len(NAMES)], seed, directory, random.Random(seed)))
            if number < options.replays:
                again = replay(directory)
                totals["identical replays"] += again.identical and not again.altered_frames
                if not again.identical:
                    print(f"  {again.divergence}")
    print(f"{options.kills} kills, {min(options.replays, options.kills)} replays")
    for name, count in totals.items():
        print(f"  {name}: {int(count)}")


if __name__ == "__main__":
    main()
