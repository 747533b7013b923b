"""The scores as a table."""

from __future__ import annotations

from typing import Any

from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from robostream_sim.benchmark.chrono.questions import Kind


def as_table(summary: dict[str, Any]) -> Group:
    rows, average = summary["kinds"], summary["choice_average"]
    shown = [name for name in ("model", "cstg") if any(row[name] for row in rows.values())]
    headings = ["questions", "chance", *({"model": "model", "cstg": "CSTG"}[name] for name in shown)]
    table = Table(Column("kind", no_wrap=True), *(Column(heading, justify="right") for heading in headings))
    for kind, row in rows.items():
        if kind != Kind.ACTION_TIME:
            table.add_row(kind, *_cells(row, shown))
    if average and average["model"] is not None:
        table.add_row(
            "choice average", "", f"{average['chance']:.1%}", f"{average['model']:.1%}", style="bold"
        )
    if row := rows.get(Kind.ACTION_TIME):
        table.add_section()
        table.add_row("action_time (tIoU ≥ 0.5)", *_cells(row, shown))
    return Group(table, *map(Text, _notes(rows)))


def _cells(row: dict[str, Any], shown: list[str]) -> list[str]:
    return [str(row["questions"]), f"{row['chance']:.1%}", *(_cell(row[name]) for name in shown)]


def _cell(score: dict[str, Any] | None) -> str:
    if score is None:
        return "–"
    return f"{score['right']}/{score['asked']} {score['score']:6.1%}" + "*" * (not score.get("valid", True))


def _notes(rows: dict[str, Any]) -> list[str]:
    models = [row["model"] for row in rows.values() if row["model"]]
    memories = [row["cstg"] for row in rows.values() if row["cstg"]]
    counts = {
        "replies with no answer in them": sum(model["unparsed"] for model in models),
        "questions that got no reply": sum(model["errors"] for model in models),
        "questions that the CSTG could not decide": sum(one["asked"] - one["answered"] for one in memories),
    }
    notes = [f"Counted as wrong: {what}, {count}." for what, count in counts.items() if count]
    if not all(model["valid"] for model in models):
        notes.append("* Half of the replies or more held no answer; the paper leaves such a score out.")
    return notes
