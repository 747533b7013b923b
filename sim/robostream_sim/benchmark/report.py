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

#: The backend on which no simulator judges, so that the operator does.
OPERATED = "ros"
_Z = 1.96  # for 95%
_FAILURES_SHOWN = 12
_WIDEST_COLUMN = 28  # so that an adapter's long path leaves room for the figures
_COUNTS = """Episodes: {episodes}, of which possible: {possible}
Done: {done}; honestly failed: {honestly_failed}; false successes: {false_successes}
Bystanders moved or pressed: {bystanders_harmed}, and {bystanders_excused} that had hardly been in view
Peak force: {peak_force:.0f} N"""


def wilson(successes: int, episodes: int) -> tuple[float, float]:
    """The 95% confidence interval of a success rate."""
    center = (successes + _Z**2 / 2) / (episodes + _Z**2)
    half = _Z * math.sqrt(successes * (episodes - successes) / episodes + _Z**2 / 4) / (episodes + _Z**2)
    return max(0.0, round(center - half, 4)), min(1.0, round(center + half, 4))


def summarise(
    suite: str, names: Sequence[str], scores: Sequence[Score], settings: Settings
) -> dict[str, Any]:
    outside = any(score.steps is not None for score in scores)
    operated, unnamed = settings.backend == OPERATED, "robot" not in settings.model_fields_set
    stages: Counter[str] = Counter()
    for score in scores:
        stages.update(score.seconds)
    failed = sorted(
        filter(_went_wrong, scores), key=lambda score: (score.task, not score.claimed, score.seed)
    )
    return {
        "format": 1,
        "suite": suite,
        "backend": OUTSIDE if outside else settings.backend,
        "robot": "its own robot" if outside or (operated and unnamed) else settings.robot,
        "judge": "operator" if operated else "simulator",
        "planner": settings.chosen_planner,
        "segmenter": settings.segmenter,
        **_figures(scores),
        "seconds_per_episode": {
            stage: round(seconds / len(scores), 3) for stage, seconds in stages.most_common()
        },
        "tasks": {name: _figures([score for score in scores if score.task == name]) for name in names},
        "failed": [
            {"task": s.task, "seed": s.seed, "kind": s.kind, "claimed": s.claimed, "reason": s.reason}
            | (s.verdict or {})
            for s in failed
        ],
    }


def _went_wrong(score: Score) -> bool:
    """To give up on an impossible goal is right."""
    harmed = score.verdict is not None and (score.verdict["harmed"] or score.verdict["excused"])
    return bool(harmed) or (not score.success and (score.possible or score.claimed))


def _figures(scores: Sequence[Score]) -> dict[str, Any]:
    possible = [score for score in scores if score.possible]
    won = [score for score in possible if score.success]
    return {
        "episodes": len(scores),
        "successes": len(won),
        "success_rate": len(won) / max(len(possible), 1),
        "interval": wilson(len(won), len(possible)) if possible else (0.0, 1.0),
        **_verdicts([score.verdict for score in scores if score.verdict]),
        "false_successes": sum(score.claimed and not (score.success or score.late) for score in scores),
        "late": sum(score.late for score in scores),
        "moves": _mean(score.moves for score in won),
        "optimum": _mean(score.optimum for score in won),
        "simulator_steps": _mean(score.steps for score in won),
        "failures": {kind: sum(score.kind == kind for score in possible) for kind in FAILURE_KINDS},
        **{
            key: sum(getattr(score, key) for score in scores)
            for key in ("model_calls", "refusals", "stand_ins")
        },
        "accepted": sum(score.moves - score.stand_ins for score in scores),
        "prompt_tokens": _total(score.prompt_tokens for score in scores),
        "cached_tokens": _total(score.cached_tokens for score in scores),
    }


def _verdicts(verdicts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The random suite's own counts."""
    if not verdicts:
        return {}
    outcomes = Counter(verdict["outcome"] for verdict in verdicts)
    return {
        "possible": sum(verdict["impossible"] is None for verdict in verdicts),
        "done": outcomes["done"],
        "honestly_failed": outcomes["honestly_failed"],
        "bystanders_harmed": sum(len(verdict["harmed"]) for verdict in verdicts),
        "bystanders_excused": sum(len(verdict["excused"]) for verdict in verdicts),
        "peak_force": max(verdict["peak_force"] for verdict in verdicts),
    }


def _mean(counts: Iterable[int | None]) -> float | None:
    known = [count for count in counts if count is not None]
    return round(sum(known) / len(known), 2) if known else None


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def as_table(summary: dict[str, Any]) -> Group:
    title = "{suite}: {backend}, {robot}, {planner} planner, {segmenter} segmenter".format(**summary)
    title += ", judged by the operator" * (summary["backend"] == OPERATED)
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
            spent = ["/".join(f"{row[key]:.1f}" for key in ("moves", "optimum") if row[key] is not None)]
        failures = ", ".join(f"{count} {kind}" for kind, count in row["failures"].items() if count)
        table.add_row(
            name,
            f"{row['successes']}/{row.get('possible', row['episodes'])} {row['success_rate']:.1%}",
            "{:.0%}–{:.0%}".format(*row["interval"]),
            *spent,
            failures,
        )
    lines = [f"False successes: {summary['false_successes']}"]
    if "possible" in summary:
        lines = [_COUNTS.format(**summary)]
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
    lines += map(_failure_line, summary["failed"][:_FAILURES_SHOWN])
    return Group(table, *map(Text, lines))


def _failure_line(failure: dict[str, Any]) -> str:
    causes = [f"{failure['kind']}: {failure['reason']}"] if failure["kind"] else []
    if "goal" in failure:
        causes = [f"{failure['goal']}: {failure['outcome'].replace('_', ' ')}", *causes, *failure["harmed"]]
        causes += [f"{said}, having hardly been in view" for said in failure["excused"]]
    return f"{failure['task']} --seed {failure['seed']}: {'; '.join(causes)}"
