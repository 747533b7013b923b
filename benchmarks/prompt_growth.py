"""The size of the prompt over one long run, with the test server asked at every step.

python benchmarks/prompt_growth.py --steps 200
"""

from __future__ import annotations

import argparse

from prompt_server import Planner, serving
from robostream_bt.executive import Executive
from robostream_bt.robot import load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend

ROUND = ["on(red cube, green cube)", "on(red cube, table)", "on(blue cube, red cube)", "on(blue cube, table)"]
PARTS = 8

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    backend = EmbeddedBackend(
        TASKS["tower-three"].episode(arguments.seed).scene, load_robot("panda"), arguments.seed
    )
    calls: list[dict] = []
    with serving(Planner()) as url:
        executive = Executive(backend, Settings(endpoint=url, steps_per_call=1, fallback=False))
        executive.journal.subscribe(
            lambda record: calls.append(record) if record["type"] == "model" else None
        )
        result = executive.achieve(" then ".join(ROUND * (arguments.steps // len(ROUND))))
    print(f"{result.reason or result.status} after {len(result.steps)} steps")
    size = max(len(calls) // PARTS, 1)
    for first in range(0, len(calls), size):
        part = calls[first : first + size]
        tokens = [call["prompt_tokens"] for call in part]
        cached = sum(call["cached_tokens"] for call in part) / sum(tokens)
        print(
            f"calls {first + 1} to {first + len(part)}: at most {max(tokens):,} tokens, {cached:.0%} cached"
        )
