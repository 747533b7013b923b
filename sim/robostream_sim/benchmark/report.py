"""A sweep's figures, as JSON and as a table."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import FAILURE_KINDS, Score
from robostream_sim.outside.backend import NAME as OUTSIDE

_Z = 1.96  # for 95%
_FAILURES_SHOWN = 12
_WIDEST_COLUMN = 28  # so that an adapter's long path leaves room for the figures


def wilson(successes: int, episodes: int) -> tuple[float, float]:
    """The 95% confidence interval of a success rate."""
    center = (successes + _Z**2 / 2) / (episodes + _Z**2)
    half = _Z * math.sqrt(successes * (episodes - successes) / episodes + _Z**2 / 4) / (episodes + _Z**2)
    return max(0.0, round(center - half, 4)), min(1.0, round(center + half, 4))


def summarise(
    suite: str, names: Sequence[str], scores: Sequence[Score], settings: Settings
) -> dict[str, Any]:
    outside = any(score.steps is not None for score in scores)
    stages: Counter[str] = Counter()
    for score in scores:
        stages.update(score.seconds)
    failed = sorted(
        (score for score in scores if not score.success), key=lambda score: (score.task, score.seed)
    )
    return {
        "format": 1,
        "suite": suite,
        "backend": OUTSIDE if outside else settings.backend,
        "robot": "its own robot" if outside else settings.robot,
        "planner": settings.chosen_planner,
        "segmenter": settings.segmenter,
        **_figures(scores),
        "seconds_per_episode": {
            stage: round(seconds / len(scores), 3) for stage, seconds in stages.most_common()
        },
        "tasks": {name: _figures([score for score in scores if score.task == name]) for name in names},
        "failed": [
            {"task": s.task, "seed": s.seed, "kind": s.kind, "claimed": s.claimed, "reason": s.reason}
            for s in failed
        ],
    }


def _figures(scores: Sequence[Score]) -> dict[str, Any]:
    won = [score for score in scores if score.success]
    return {
        "episodes": len(scores),
        "successes": len(won),
        "success_rate": len(won) / len(scores),
        "interval": wilson(len(won), len(scores)),
        "false_successes": sum(score.claimed and not (score.success or score.late) for score in scores),
        "late": sum(score.late for score in scores),
        "moves": _mean(score.moves for score in won),
        "optimum": _mean(score.optimum for score in won),
        "simulator_steps": _mean(score.steps for score in won),
        "failures": {kind: sum(score.kind == kind for score in scores) for kind in FAILURE_KINDS},
        **{
            key: sum(getattr(score, key) for score in scores)
            for key in ("model_calls", "refusals", "stand_ins")
        },
        "accepted": sum(score.moves - score.stand_ins for score in scores),
        "prompt_tokens": _total(score.prompt_tokens for score in scores),
        "cached_tokens": _total(score.cached_tokens for score in scores),
    }


def _mean(counts: Iterable[int | None]) -> float | None:
    known = [count for count in counts if count is not None]
    return round(sum(known) / len(known), 2) if known else None


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def as_table(summary: dict[str, Any]) -> Group:
    title = "{suite}: {backend}, {robot}, {planner} planner, {segmenter} segmenter".format(**summary)
    outside = summary["backend"] == OUTSIDE
    effort = ("late", "steps") if outside else ("moves/least",)
    table = Table("task", "successes", "95% CI", *effort, "failures", title=Text(title), title_justify="left")
    for column in table.columns[:-1]:
        column.no_wrap, column.max_width = True, _WIDEST_COLUMN
    for name, row in (*summary["tasks"].items(), ("all", summary)):
        if row is summary:
            table.add_section()
        if outside:
            spent = [str(row["late"]), f"{row['simulator_steps'] or 0:.0f}" * bool(row["successes"])]
        else:
            spent = ["" if row["moves"] is None else f"{row['moves']:.1f}/{row['optimum']:.1f}"]
        failures = ", ".join(f"{count} {kind}" for kind, count in row["failures"].items() if count)
        table.add_row(
            name,
            f"{row['successes']}/{row['episodes']} {row['success_rate']:.1%}",
            "{:.0%}–{:.0%}".format(*row["interval"]),
            *spent,
            failures,
        )
    lines = [f"False successes: {summary['false_successes']}"]
    if summary["planner"] != "search":
        counts = "{model_calls}; accepted: {accepted}; refused: {refusals}; steps by search: {stand_ins}"
        lines.append(f"Model calls: {counts.format(**summary)}")
    if total := summary["prompt_tokens"]:
        cached = summary["cached_tokens"]
        share = "not counted by the server" if cached is None else f"{cached:,} ({cached / total:.0%})"
        lines.append(f"Prompt tokens: {total:,}; cached: {share}")
    lines.append(
        "Seconds an episode: " + ", ".join(f"{k} {v:.2f}" for k, v in summary["seconds_per_episode"].items())
    )
    lines += [
        "{task} --seed {seed}: {kind}: {reason}".format(**failure)
        for failure in summary["failed"][:_FAILURES_SHOWN]
    ]
    return Group(table, *map(Text, lines))
