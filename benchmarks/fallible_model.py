"""Runs the basic suite with a model that is often wrong, and follows each one-step answer to its fate.

python benchmarks/fallible_model.py --episodes 25 --seed 1000
"""

from __future__ import annotations

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product

from prompt_server import Planner, serving
from robostream_bt.executive import Executive
from robostream_bt.robot import load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.suites import BASIC
from robostream_sim.embedded.backend import EmbeddedBackend


def follow(name: str, seed: int, wrong: float = 0.4) -> Counter[str]:
    """Counts such as "right: executed" and "illegal: refused", and the episode's own outcome."""
    task, model, counts = BASIC[name], Planner(wrong, f"{name} {seed}"), Counter[str]()
    episode = task.episode(seed)
    backend = EmbeddedBackend(episode.scene, load_robot("panda"), seed)

    def count(record: dict) -> None:
        started = record["type"] == "step" and record["outcome"] == "running"
        if (started or record["type"] == "refused") and record["source"] == "endpoint":
            counts[f"{model.said[-1][0]}: {'executed' if started else 'refused'}"] += 1
        elif started:
            counts["steps that search took"] += 1

    with serving(model) as url:
        executive = Executive(backend, Settings(endpoint=url, steps_per_call=1))
        executive.journal.subscribe(count)
        result = executive.achieve(task.goal)
    backend.annotate(result.to_json())
    fault, claimed = judge(episode, backend.record).fault, result.status == "success"
    if fault or not claimed:
        print(f"{name} seed {seed}: {result.reason or fault}")
    counts[f"{name}: successes"] += claimed and not fault
    counts["false successes"] += claimed and bool(fault)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    episodes = product(BASIC, range(arguments.seed, arguments.seed + arguments.episodes))
    total: Counter[str] = Counter()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for counts in pool.map(follow, *zip(*episodes, strict=True)):
            total.update(counts)
    for what, number in sorted(total.items()):
        print(f"{number:5}  {what}")
