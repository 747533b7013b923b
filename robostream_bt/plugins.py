"""Finds skills, backends and commands through entry points, the project's own and a user's alike."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import traceback
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from robostream_bt.errors import ComponentError, InputError, choices


def names(group: str) -> list[str]:
    """What is installed under ``robostream.GROUP``."""
    return sorted(entry_points(group=f"robostream.{group}").names)


def load(group: str, name: str) -> Any:
    """The object that is installed as ``name`` under ``robostream.GROUP``."""
    for entry in entry_points(group=f"robostream.{group}", name=name):
        try:
            return entry.load()
        except ImportError as error:
            remedy = f"install the package that provides {error.name or 'it'}, with pip"
            raise ComponentError(f"'{name}' ({group}) cannot be loaded: {error}; {remedy}") from error
    raise InputError(f"'{name}' is not among the installed {group}; {choices(name, names(group))}")


def load_all(group: str) -> list[Any]:
    return [load(group, name) for name in names(group)]


def import_module(name: str) -> ModuleType:
    """Import a user's module, given as a dotted name or as the path of a .py file."""
    path = Path(name).resolve()
    try:
        if path.suffix != ".py":
            return importlib.import_module(name)
        spec = importlib.util.spec_from_file_location(f"robostream_plugin_{path.stem}", path)
        if spec is None or spec.loader is None or not path.is_file():
            raise FileNotFoundError("there is no such file")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        line = error.lineno if isinstance(error, SyntaxError) else next(reversed(lines), None)
        raise InputError(f"cannot load the plugin: {type(error).__name__}: {error}", name, line) from error
    return module
