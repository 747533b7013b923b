"""How every command shows its usage, and refuses arguments that do not fit it.

Python's type names, and ranges such as ``[1<=x<=65534]``, are kept out of ``--help``. With the former,
Typer would show a switch as if it took a value.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from robostream_bt.cli.options import RUN_DIR
from robostream_bt.cli.panels import Panel
from robostream_bt.cli.run_directory import require_run

_FEW = 7  # So many options are shown under one heading.


class PlainCommand(TyperCommand):
    allow_extra_args = True  # so that parse_args can word the refusal

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        options: list[Any] = [each for each in self.params if not isinstance(each, TyperArgument)]
        if len(options) <= _FEW:
            for option in options:
                option.rich_help_panel = None
        rank = {panel: number for number, panel in enumerate(Panel, 1)}
        options.sort(key=lambda option: rank.get(option.rich_help_panel, 0))
        self.params = [*self._arguments(), *options]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if (extra := super().parse_args(ctx, args)) and not ctx.resilient_parsing:
            ctx.fail(f"Too many arguments: {' '.join(extra)}. Put quotes around a value that has spaces.")
        return extra

    def invoke(self, ctx: Any) -> Any:
        for argument in self._arguments():
            if argument.metavar == RUN_DIR:
                require_run(Path(ctx.params[argument.name]))
        return super().invoke(ctx)

    def get_params(self, ctx: Any) -> list[Any]:
        return _untyped(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_usage, self._arguments())]

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _untyped(super().get_params(ctx))


def _untyped(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        parameter._get_constraint_help = list  # a limit is told when it is passed
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None  # type: ignore[method-assign,unused-ignore]
    return parameters


def _usage(argument: TyperArgument) -> str:
    name = argument.metavar or str(argument.name).upper()
    return name if argument.required or name.startswith("[") else f"[{name}]"
