"""Finds skills, backends and commands through entry points, the project's own and a user's alike."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import traceback
import zlib
from collections.abc import Iterable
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
        except Exception as error:  # a user's package can raise anything
            fault = f"{type(error).__name__}: {error}"
            raise ComponentError(
                f"'{name}' ({group}) cannot be loaded from {entry.value}: {fault}"
            ) from error
    raise not_installed(group, name)


def not_installed(group: str, name: str) -> InputError:
    kind = "motion planners" if group == "motion" else group.replace("_", " ")
    return InputError(f"'{name}' is not among the installed {kind}; {choices(name, names(group))}")


def load_all(group: str) -> list[Any]:
    return [load(group, name) for name in names(group)]


def part(seam: type, group: str, name: str, modules: Iterable[str]) -> Any:
    """The class for a Protocol that has this name in one of the modules, or else the entry point's."""
    own = (found for module in modules if (found := getattr(import_module(module), name, None)))
    if (chosen := next(own, None)) is None and name not in names(group):
        raise InputError(f"'{name}' is no class of a --plugin, and no entry point in robostream.{group}")
    chosen = chosen or load(group, name)
    if missing := lacking(chosen, seam):
        raise InputError(f"'{name}' cannot be the {seam.__name__}: it lacks {', '.join(missing)}")
    return chosen


def lacking(offer: type, seam: type) -> list[str]:
    """The members of a Protocol that a class does not have."""
    return [member for member in vars(seam) if not (member.startswith("_") or hasattr(offer, member))]


def import_module(name: str) -> ModuleType:
    """Import a user's module, given as a dotted name or as the path of a .py file. Each is run only once."""
    path = Path(name).resolve()
    if path.suffix == ".py" and not os.path.isfile(path):  # noqa: PTH113  # Path raises on a long name
        raise InputError("cannot load the plugin: there is no such file; check the path", name)
    try:
        return _import_file(path) if path.suffix == ".py" else importlib.import_module(name)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = error.lineno if isinstance(error, SyntaxError) else next(reversed(lines), None)
        cause = f"cannot load the plugin: {type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError) and error.name == name:
            cause += "; install it, or give the path of its .py file"
        raise InputError(cause, name, line) from error


def _import_file(path: Path) -> ModuleType:
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(path.name) and Path(file).resolve() == path:
            return module
    name = f"_plugin_{path.stem}_{zlib.crc32(bytes(path)):x}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("Python cannot import this file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
