"""Fills in the reference pages' tables from the declarations in the source.

    python docs/generator            # rewrites the pages
    python docs/generator --check    # exits with 1 if a page has drifted

A page marks a table with ``<!-- generated: NAME [ARGUMENT] -->`` and ``<!-- end -->``.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

import command_tables
import field_tables
import task_tables

REFERENCE = Path(__file__).parents[1] / "reference"
_MARKED = re.compile(r"(<!-- generated: ([^\n]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_TABLES: dict[str, Callable[..., str]] = {
    "commands": command_tables.commands,
    "fields": field_tables.fields,
    "keys": field_tables.keys,
    "nodes": task_tables.nodes,
    "relations": task_tables.relations,
    "skills": task_tables.skills,
}


def filled(page: str) -> str:
    def fill(marked: re.Match[str]) -> str:
        name, *arguments = marked[2].split()
        return f"{marked[1]}\n{_TABLES[name](*arguments)}\n\n{marked[3]}"

    return _MARKED.sub(fill, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=REFERENCE)
    parser.add_argument("--check", action="store_true", help="change nothing")
    arguments = parser.parse_args()
    pages = {path: path.read_text("utf-8") for path in sorted(arguments.folder.glob("*.md"))}
    drifted = {path: new for path, old in pages.items() if (new := filled(old)) != old}
    if drifted and arguments.check:
        sys.exit(f"Out of date: {', '.join(path.name for path in drifted)}. Run: make reference")
    for path, text in drifted.items():
        path.write_text(text, "utf-8")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
