"""The commands that work on tree files: check, dry-run, nodes and draw. None of them moves anything."""

import dataclasses
import itertools
import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt import engine
from robostream_bt.cli.options import MainOption, PluginOption, SetOption, assignments, node_registry
from robostream_bt.engine.dry_runner import MAX_TICKS, PERIOD
from robostream_bt.errors import InputError, choices

TreeArgument = Annotated[Path, typer.Argument(metavar="TREE.xml", help="A BehaviorTree.CPP format 4 file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def check(
    trees: Annotated[list[Path], typer.Argument(metavar="TREE.xml...", help="The files to check.")],
    models: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A TreeNodesModel that declares foreign nodes.")
    ] = None,
    allow_unknown: Annotated[
        bool, typer.Option("--allow-unknown", help="Only warn of undeclared nodes and missing subtrees.")
    ] = False,
    given: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="A key that the blackboard has from the start.")
    ] = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Report every problem of tree files, with file and line."""
    registry = node_registry(plugin)
    found = [
        engine.check_tree(tree, registry, models=models or (), allow_unknown=allow_unknown, given=given or ())
        for tree in trees
    ]
    problems = list(dict.fromkeys(problem for of_one_file in found for problem in of_one_file))
    errors = sum(problem.severity == "error" for problem in problems)
    for problem in problems:
        typer.echo(problem, err=True)
    if as_json:
        typer.echo(json.dumps({"ok": not errors, "problems": list(map(dataclasses.asdict, problems))}))
    else:
        counts = (_counted(errors, "error"), _counted(len(problems) - errors, "warning"))
        typer.echo(f"Checked {_counted(len(trees), 'file')}: {', '.join(counts)}.")
    if errors:
        raise typer.Exit(InputError.exit_status)


def dry_run(
    tree: TreeArgument,
    leaves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON from a leaf's name to its statuses, one a tick.")
    ] = None,
    main: MainOption = None,
    entries: SetOption = None,
    max_ticks: Annotated[
        int, typer.Option(metavar="N", min=1, help="Give up after this many ticks.")
    ] = MAX_TICKS,
    period: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="Simulated time from tick to tick.")
    ] = PERIOD,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tick a tree with scripted leaves and a simulated clock, and show what each leaf did."""
    scripts = engine.read_leaves(leaves) if leaves else engine.Leaves({})
    result = engine.dry_run(
        tree,
        node_registry(plugin),
        scripts,
        main=main,
        blackboard=assignments("--set", entries),
        max_ticks=max_ticks,
        period=period,
    )
    for name in result.unused:
        typer.echo(f"{leaves}: warning: the tree has no leaf '{name}'", err=True)
    if result.status is engine.Status.RUNNING:
        typer.echo(f"The tree is still running after {max_ticks:,} ticks; --max-ticks allows more.", err=True)
    if as_json:
        typer.echo(json.dumps({"status": result.status.name, "trace": result.trace}))
    else:
        typer.echo("\n".join([*result.trace, f"{result.status} after {_counted(result.ticks, 'tick')}."]))
    if result.status in (engine.Status.FAILURE, engine.Status.RUNNING):
        raise typer.Exit(1)


def nodes(
    node_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Show this node's ports in full.")
    ] = None,
    palette: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the nodes as a model file for Groot2.")
    ] = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the nodes and library trees that a tree can use."""
    registry = node_registry(plugin)
    known = engine.list_nodes(registry)
    listed = [node for node in known if node_id in (None, node["id"])]
    if node_id is not None and not listed:
        raise InputError(f"unknown node '{node_id}'; {choices(node_id, (node['id'] for node in known))}")
    if palette:
        _write(palette, engine.palette_xml(registry))
    if as_json:
        typer.echo(json.dumps({"nodes": listed}))
    elif node_id is not None:
        _print_ports(listed[0])
    elif not palette:
        for kind, of_kind in itertools.groupby(listed, key=lambda node: node["kind"]):
            _print_table((f"{kind}s", ""), [(node["id"], _summary(node)) for node in of_kind])
            typer.echo()


def draw(
    tree: TreeArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Where to write it; by default TREE.svg, here.")
    ] = None,
    main: MainOption = None,
    fold: Annotated[bool, typer.Option("--fold", help="Draw each subtree as one node.")] = False,
    plugin: PluginOption = None,
) -> None:
    """Draw a tree as SVG."""
    out = out or Path(f"{tree.stem}.svg")
    if out.suffix.lower() != ".svg":
        raise InputError("the picture is SVG; give a name that ends in .svg", out)
    _write(out, engine.draw_file(tree, node_registry(plugin), main, fold=fold))


def _summary(node: dict[str, Any]) -> str:
    ports = [port["name"] if port["required"] else f"[{port['name']}]" for port in node["ports"]]
    return node["description"] + (f"\nPorts: {' '.join(ports)}" if ports else "")


def _print_ports(node: dict[str, Any]) -> None:
    typer.echo(f"{node['id']} ({node['kind']}): {node['description']}")
    rows = [
        (
            port["name"],
            port["direction"],
            port["type"],
            "required" if port["required"] else port["default"] or "",
            port["description"],
        )
        for port in node["ports"]
    ]
    if rows:
        _print_table(("Port", "Direction", "Type", "Default", "Meaning"), rows)


def _print_table(headings: tuple[str, ...], rows: list[Any]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading == headings[0], overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None
    typer.echo(f"Wrote {path}", err=True)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
