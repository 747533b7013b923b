"""How a run's tree was made, with copies of the files that it was made from."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from robostream_bt.engine.snapshot import is_json
from robostream_bt.engine.xml_loader.loader import tree_files
from robostream_bt.errors import InputError
from robostream_bt.perception.frames import MAX_IMAGE_BYTES
from robostream_bt.robot import Cell
from robostream_bt.runs.directory import Entry
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.journal_file import replace_file

FOLDER = Entry.INPUTS
LOOP = "executive loop"

_PICTURES = ("image", "depth")


@dataclass(frozen=True)
class Launch:
    """In the journal, its paths are within the run directory.

    Attributes:
        tree: an XML file, LOOP, or None for a tree that was built in Python.
        mission: whether the tree runs under a Mission.
        task: the name of the task or example, if it has one.
        blackboard: those of the tree's first entries that are JSON data.
        pictures: the goal's pictures, by their keys.
    """

    tree: str | None = None
    main: str | None = None
    mission: bool = False
    task: str | None = None
    blackboard: dict[str, Any] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)

    def kept(self, journal: Journal, blackboard: Mapping[str, Any], loop: Path, run: int) -> Launch:
        """Copy its files into the run directory, so that later edits to them change nothing in this run."""
        folder = FOLDER if run == 1 else f"{FOLDER}/run-{run}"
        pictures = {key: Path(str(blackboard[key])) for key in _PICTURES if blackboard.get(key)}
        names = {key: f"{folder}/goal-{key}{path.suffix}" for key, path in pictures.items()}
        copies = {names[key]: path for key, path in pictures.items() if _may_be_read(path)}
        tree = self.tree and LOOP
        if self.tree is not None and Path(self.tree) != loop:
            files = [Path(os.path.abspath(file)) for file in tree_files(self.tree)]  # noqa: PTH100
            common = os.path.commonpath([file.parent for file in files])
            trees = {f"{folder}/{file.relative_to(common).as_posix()}": file for file in files}
            tree, copies = next(iter(trees)), copies | trees
        for name, source in copies.items():
            _keep(journal, name, source)
        entries = {key: value for key, value in blackboard.items() if is_json(value)}
        kept = {key: name for key, name in names.items() if name in copies}
        return replace(self, tree=tree, blackboard=entries, pictures=kept)

    def entries(self, directory: Path) -> dict[str, Any]:
        return self.blackboard | {key: str(within(directory, name)) for key, name in self.pictures.items()}


def kept_cell(journal: Journal, cell: Cell) -> Cell:
    """Copy its meshes into the run directory. They are named by content, as a resume may bring others."""

    def keep(file: str) -> str:
        source = Path(file)
        name = f"{FOLDER}/mesh-{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}{source.suffix}"
        _keep(journal, name, source)
        return name

    return cell.with_mesh_files(keep)


def within(directory: Path, name: str) -> Path:
    """A file that the journal names. Raises InputError if that would lie outside the run directory."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise InputError(f"the journal names '{name}', which is not within the run directory", directory)
    return directory / name


def _may_be_read(picture: Path) -> bool:
    return os.path.isfile(picture) and picture.stat().st_size <= MAX_IMAGE_BYTES  # noqa: PTH113


def _keep(journal: Journal, name: str, source: Path) -> None:
    journal.attach(FOLDER, partial(Path.mkdir, mode=0o700, exist_ok=True))
    journal.attach(name, partial(_copy, source))


def _copy(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, source.read_bytes())
