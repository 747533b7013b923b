"""``robostream tasks``."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt.catalogue import EXAMPLES, Example, examples
from robostream_bt.tasks import NamedTask, task_groups

_FEW = 5  # More tasks in a row with one summary are given by the first and the last.


def tasks() -> None:
    """List the tasks and example trees that 'run' knows by name."""
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True)
    groups: dict[str, Mapping[str, NamedTask | Example]] = {**task_groups(), "example trees": examples()}
    for heading, group in filter(lambda pair: pair[1], groups.items()):
        table.add_row(Text(f"\n{heading}" if table.row_count else heading, "bold"))
        for summary, alike in groupby(group.items(), lambda pair: pair[1].summary):
            names = [name for name, _ in alike]
            for name in names if len(names) <= _FEW else [f"{names[0]}\n  to {names[-1]}"]:
                table.add_row(Text(f"  {name}", "cyan"), Text(summary))
    Console().print(table)
    print(f"\nThe trees, with their scenes, are in {EXAMPLES}")
