"""Expands xacro, in a process of its own: its macros are a program, and the library's state is global."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from robostream_bt.errors import InputError
from robostream_bt.files import MAX_BYTES, read_text
from robostream_bt.robot.urdf.packages import Packages, remedy

_TIME_LIMIT = 30.0  # s


def expanded(path: Path, arguments: Mapping[str, str], packages: Mapping[str, Path]) -> str:
    """The URDF that the file stands for. Raises InputError."""
    order = json.dumps([str(path), dict(arguments), {name: str(at) for name, at in packages.items()}])
    command = [sys.executable, "-P", "-Xutf8", "-c", f"from {__name__} import _expand; _expand()"]
    try:
        ended = subprocess.run(
            command, input=order, capture_output=True, text=True, timeout=_TIME_LIMIT, check=False
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"xacro has not expanded it in {_TIME_LIMIT:g} s", path) from None
    if ended.returncode:
        raise InputError(ended.stderr.strip().rpartition("\n")[2][:500], path)
    urdf = json.loads(ended.stdout.splitlines()[-1])
    if isinstance(urdf, list):
        raise InputError(urdf[0], Path(urdf[1]), urdf[2])
    if len(urdf) > MAX_BYTES:
        raise InputError(f"expanded, it is larger than the limit of {MAX_BYTES:,} bytes", path)
    return urdf


def _expand() -> None:
    path, arguments, named = json.load(sys.stdin)
    packages = Packages({name: Path(folder) for name, folder in named.items()}, Path(path))

    def find(package: str) -> str:
        if (folder := packages.folder(package)) is None:
            sys.exit(f"the package {package} was not found; {remedy(package)}")
        return str(folder.absolute())

    # This is whom xacro asks for $(find PACKAGE).
    index = sys.modules["ament_index_python.packages"] = ModuleType("packages")
    vars(index)["get_package_share_directory"] = find
    import xacro

    try:
        print(json.dumps(xacro.process_file(path, mappings=arguments).toprettyxml()))
    except Exception as error:  # a macro may raise anything
        file, cause = [path, *filter(None, xacro.filestack)][-1], " ".join(str(error).split())[:500]
        hint = "; give it under 'arguments' in the robot file" if "substitution argument" in cause else ""
        print(json.dumps([f"xacro cannot expand it: {cause}{hint}", file, _line(file, cause)]))


def _line(file: str, cause: str) -> int | None:
    """Xacro names the line only of bad XML, and otherwise the expression."""
    if stated := re.search(r"line (\d+), column", cause):
        return int(stated[1])
    quoted = re.search(r"expression '(.*)'", cause)
    lines = read_text(file).splitlines() if quoted else []
    return next((number for number, line in enumerate(lines, 1) if quoted and quoted[1] in line), None)
