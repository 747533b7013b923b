"""The simulator's own check, in a result and in a benchmark's figures."""

import pytest
from rich.console import Console

from outside.adapters import like_the_example, opened, toy
from robostream_bt.errors import ComponentError
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.benchmark.report import as_table, summarise

#: The goal holds from the start, so the executive always claims it. The seed says when the check passes.
SCRIPTED = """
def reset(self, task, seed):
    self.passes_from = seed * small_simulator.PERIOD - 1e-6
    changes = {"say": None, "goal": "on(red cube, table)", "step_limit": 5, "settling": 0.2}
    return super().reset(task, seed) | changes

def success(self):
    return self.data.time > self.passes_from
"""


@pytest.mark.parametrize(
    ("check", "limit", "judged", "late", "note"),
    [
        ("len(steps) >= 4", 4, True, False, "passes (6 steps of 4)"),
        ("len(steps) >= 5", 4, True, True, "passes, but only after its step limit (6 steps of 4)"),
        ("len(steps) == 4", 4, False, False, "fails (6 steps of 4)"),
        ("len(steps) >= 6", None, True, False, "passes (6 steps)"),
    ],
)
def test_the_check_is_made_at_the_end_and_at_the_step_limit(tmp_path, check, limit, judged, late, note):
    file = toy(tmp_path, f"SETUP['step_limit'] = {limit}\nSimulator.success = lambda self: {check}")
    with opened(file) as backend:
        backend.advance(0.3)
        assert backend.annotate({"status": "success"}) == {
            "status": "success",
            "judged": judged,
            "late": late,
            "simulator_steps": 6,
            "step_limit": limit,
            "notes": [f"toy's own check {note}."],
        }


def test_a_simulator_that_has_crashed_bears_out_no_success(tmp_path):
    with opened(toy(tmp_path, "import os; Simulator.step = lambda *_: os.abort()")) as backend:
        with pytest.raises(ComponentError, match="toy crashed"):
            backend.advance(0.05)
        assert backend.annotate({"status": "failure"})["judged"] is False
        with pytest.raises(ComponentError, match="toy crashed"):
            backend.annotate({"status": "success"})


def test_a_benchmark_counts_by_the_check_and_lists_late_successes_apart(tmp_path):
    task, settings = str(like_the_example(tmp_path, SCRIPTED)), Settings()
    scores = [run_episode(task, seed, settings) for seed in (5, 6, 10_000)]
    assert [(score.claimed, score.success, score.late) for score in scores] == [
        (True, True, False),
        (True, False, True),
        (True, False, False),
    ]
    summary = summarise("mine", [task], scores, settings)
    assert (summary["success_rate"], summary["late"], summary["false_successes"]) == (1 / 3, 1, 1)
    with (console := Console(width=300)).capture() as table:
        console.print(as_table(summary))
    rows = [[cell.strip() for cell in line.replace("┃", "│").split("│")] for line in table.get().splitlines()]
    total = dict(zip(rows[2], next(row for row in rows if "all" in row), strict=True))
    assert (total["successes"], total["late"]) == ("1/3 33.3%", "1")
