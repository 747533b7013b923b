"""``robostream new``."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import keyword
import re
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from robostream_bt.errors import InputError
from robostream_bt.nodes.composition.steps import node_id_of

#: Each file of the package, with its template in starter/.
_FILES = {
    "README.md": "README.md.in",
    "pyproject.toml": "pyproject.toml.in",
    ".gitignore": "gitignore.in",
    "$package/__init__.py": "__init__.py.in",
    "$package/task.xml": "task.xml.in",
    "$package/cell.yaml": "cell.yaml.in",
    "$package/scene.yaml": "scene.yaml.in",
    "$package/skills.py": "skills.py.in",
    "tests/test_task.py": "test_task.py.in",
}
_COMMANDS = (
    'pip install -e ".[test]"',
    "pytest",
    "robostream run $package/task.xml --cell $package/cell.yaml --scene $package/scene.yaml",
)
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST = 40
#: Folders that come to stand beside the package, the name of our own entry points, and the test's runner.
_RESERVED = ("tests", "runs", "build", "dist", "builtin", "pytest")


def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="For the package and its new folder, such as 'my-cell'.")
    ],
) -> None:
    """Start a package of your own, with a tree, a cell, a skill and a test."""
    package = _package_name(name)
    skill = f"{package}_add_to_row"
    words = {"name": name, "package": package, "skill": skill, "node": node_id_of(skill)}
    commands = [Template(command).substitute(words) for command in _COMMANDS]
    words["commands"] = "\n".join(commands)
    templates = files(__package__) / "starter"
    texts = {
        Template(path).substitute(words): Template((templates / source).read_text("utf-8")).substitute(words)
        for path, source in _FILES.items()
    }
    _write_folder(Path(name), texts)
    print(f"Made {name}/, with:", *texts, sep="\n  ")
    print(
        "\nNext, install it, test it, and run its tree in the simulator:", f"cd {name}", *commands, sep="\n  "
    )


def _package_name(name: str) -> str:
    """What Python imports it as. The name goes into paths, code and XML, so only plain ones pass."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST:
        tidied = "-".join(re.findall(r"[a-z0-9]+", Path(name).name.lower()))
        example = tidied if _NAME.fullmatch(tidied) and len(tidied) <= _LONGEST else "my-cell"
        rule = f"use up to {_LONGEST} lower-case letters and digits, a letter first, and - or _ between words"
        where = ". The folder is made here, so first cd to where you want it" if "/" in name else ""
        raise InputError(f"{name!r} cannot name a package; {rule}, as in '{example}'{where}")
    if Path(name).exists() or Path(name).is_symlink():
        raise InputError(
            f"'{name}' is already here, and is left as it is; choose another name, or move it away"
        )
    package = name.replace("-", "_")
    if owner := _owner(package):
        raise InputError(f"the name '{name}' is taken by {owner}; choose another name")
    return package


def _owner(package: str) -> str | None:
    if keyword.iskeyword(package) or package in sys.stdlib_module_names:
        return "Python itself"
    if package in _RESERVED:
        return "the tools that the package uses"
    if importlib.util.find_spec(package) or any(importlib.metadata.distributions(name=package)):
        return "an installed Python package"
    return None


def _write_folder(folder: Path, texts: dict[str, str]) -> None:
    """All of it or nothing. Making the folder fails if anything has its name, so nothing is overwritten."""
    try:
        folder.mkdir()
        try:
            for name, text in texts.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except OSError as error:
        raise InputError(
            f"cannot make the package: {error.strerror}; try in another folder", folder
        ) from None
