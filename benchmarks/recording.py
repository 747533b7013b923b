"""What recording costs: in time, with a viewer attached, and in memory and disk over a long run.

python benchmarks/recording.py overhead [ROUNDS]    (as fast as the simulator runs)
python benchmarks/recording.py paced [ROUNDS]       (at a robot's pace)
python benchmarks/recording.py endurance [STEPS]
"""

from __future__ import annotations

import resource
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from robostream_bt import Achieve, Repeat, open_run
from robostream_bt.inspector.web import serving
from robostream_bt.runs.journal import FILE_NAME, read_journal

QUOTA = 200  # MB
ROW = Path(__file__).parents[1] / "examples" / "row.scene.yaml"


def overhead(rounds: int = 5, task: str = "hide-and-restore", realtime: bool = False) -> None:
    """The three ways take turns on each seed. The viewer is the inspector's page, in headless Chromium."""
    from playwright.sync_api import sync_playwright

    seconds: dict[str, list[float]] = {"no run directory": [], "recording": [], "recording and a viewer": []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for seed, way in product(range(1000, 1001 + rounds), seconds):
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()), "run")
                out = folder if "recording" in way else None
                run = stack.enter_context(open_run(task, seed=seed, out=out, realtime=realtime))
                if "viewer" in way:
                    page = stack.enter_context(browser.new_page())
                    page.goto(stack.enter_context(serving(folder, port=0)))
                began = time.perf_counter()
                assert run.execute().status == "success"
                seconds[way].append(time.perf_counter() - began)
    bare = seconds["no run directory"][1:]  # the first round warms up
    for way, (_, *times) in seconds.items():
        added = statistics.median(mine / its - 1 for mine, its in zip(times, bare, strict=True))
        print(f"{way}: {statistics.median(times):.2f} s, {added:+.1%}")


def paced(rounds: int = 2) -> None:
    overhead(rounds, "stack-three", realtime=True)


def endurance(steps: int = 1000) -> None:
    tree = Repeat(Achieve(goal="on(red cube, green cube) then on(red cube, table)"), num_cycles=steps // 2)
    with tempfile.TemporaryDirectory() as folder:
        directory, marks = Path(folder, "run"), [time.process_time()]

        def report(record: dict) -> None:
            if (
                record["type"] == "step"
                and record["outcome"] == "ok"
                and record["number"] % (steps // 10) == 0
            ):
                marks.append(time.process_time())
                memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                each = (marks[-1] - marks[-2]) / (steps // 10)
                print(
                    f"{record['number']:5}: {each:.2f} CPU s a step, peak memory {memory:.0f} MB", flush=True
                )

        with open_run(tree, scene=ROW, out=directory, seed=1000, disk_quota=QUOTA) as run:
            run.executive.journal.subscribe(report)
            result = run.execute()
        whole = all(record["n"] == number for number, record in enumerate(read_journal(directory)))
        size = sum(path.stat().st_size for path in directory.rglob("*") if path.is_file()) / 1e6
        journal = (directory / FILE_NAME).stat().st_size / 1e6
    print(f"{result.reason or result.status} after {len(result.steps)} steps")
    print(f"the run directory has {size:.0f} MB, under a quota of {QUOTA} MB")
    print(f"the journal has {journal:.0f} MB, and {'every record' if whole else 'gaps'}")


if __name__ == "__main__":
    {"overhead": overhead, "paced": paced, "endurance": endurance}[sys.argv[1]](*map(int, sys.argv[2:]))
