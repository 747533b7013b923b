"""Refuses a path that holds no run, and says where one is."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.runs.directory import Entry, draft_of

_USUAL_FOLDER = Path("runs")


def require_run(directory: Path) -> None:
    """Raises InputError. What is wrong with a journal that is there is left to whatever reads it."""
    with suppress(OSError):
        if any((directory / name).exists() for name in (Entry.JOURNAL, draft_of(Entry.JOURNAL))):
            return
        if directory.is_dir():
            cause = f"this is not a run's directory, as it has no {Entry.JOURNAL}"
        else:
            cause = (
                "this is a file, not a run's directory"
                if directory.exists()
                else "there is no such directory"
            )
        raise InputError(f"{cause}; {_remedy(directory)}", directory)


def _remedy(wrong: Path) -> str:
    if (wrong.parent / Entry.JOURNAL).exists() and wrong.exists():
        return f"give the one that holds it, {wrong.parent}"
    for folder in (wrong, _USUAL_FOLDER):
        if journals := list(folder.glob(f"*/{Entry.JOURNAL}")):
            newest = max(journals, key=lambda journal: journal.stat().st_mtime)
            return f"the latest run in {folder}/ is {newest.parent}"
    return "give the one that 'robostream run' prints as 'Run directory'"
