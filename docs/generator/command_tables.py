"""Tables of the command line, from the declarations that ``--help`` prints."""

from __future__ import annotations

from collections import Counter
from typing import Any

import typer
from markup import codes, table
from typer.core import TyperArgument

from robostream_bt.cli.app import build_app


def commands() -> str:
    """By job. An option that several commands have is explained once, at the end."""
    group: Any = typer.main.get_command(build_app())
    uses = Counter(_row(each) for command in group.commands.values() for each in _options(command))
    parts, job = [], None
    for name, command in group.commands.items():
        if command.rich_help_panel != job:
            job = command.rich_help_panel
            parts.append(f"## {job}")
        arguments = [each for each in command.params if isinstance(each, TyperArgument)]
        own = [each for each in _options(command) if uses[_row(each)] == 1]
        shared = [each.opts[0] for each in _options(command) if each not in own]
        parts += [f"### {name}", *map(_paragraph, command.help.split("\n\n"))]
        if arguments or own:
            parts.append(table(("Argument", "Meaning"), map(_row, (*arguments, *own))))
        if shared:
            parts.append(f"[Shared options](#shared-options): {codes(shared)}.")
    parts += ["## Shared options", table(("Option", "Meaning"), (row for row in uses if uses[row] > 1))]
    return "\n\n".join(parts)


def _paragraph(text: str) -> str:
    return f"```sh\n{text}\n```" if text.startswith("robostream ") else text


def _options(command: Any) -> list[Any]:
    return [each for each in command.params if not isinstance(each, TyperArgument) and not each.hidden]


def _row(parameter: Any) -> tuple[str, str]:
    meaning = parameter.help or ""
    if isinstance(parameter, TyperArgument):
        return f"`{(parameter.metavar or parameter.name.upper()).strip('[]')}`", meaning
    if parameter.is_flag:
        return codes((*parameter.opts, *parameter.secondary_opts)), meaning
    if parameter.default is not None:
        meaning += f" The default is {parameter.default}."
    return f"`{parameter.opts[0]} {parameter.metavar}`", meaning
