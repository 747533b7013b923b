"""The commands that work on tree files: check, dry-run, nodes and draw. None of them moves anything."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from robostream_bt import engine
from robostream_bt.catalogue import examples
from robostream_bt.cli.node_tables import named_node, print_groups, print_ports
from robostream_bt.cli.options import MainOption, PluginOption, SetOption, assignments, node_registry
from robostream_bt.engine.dry_runner import MAX_TICKS, PERIOD
from robostream_bt.errors import InputError

TreeArgument = Annotated[
    Path,
    typer.Argument(metavar="TREE.xml", help="A tree file (BehaviorTree.CPP format 4), or an example's name."),
]
_LEAVES = 'What each leaf returns, tick by tick, as in {"Pick": ["RUNNING", "SUCCESS"]}.'
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def check(
    trees: Annotated[
        list[Path], typer.Argument(metavar="TREE.xml...", help="Tree files, or examples' names.")
    ],
    models: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A TreeNodesModel file that declares another program's nodes."),
    ] = None,
    allow_unknown: Annotated[
        bool, typer.Option("--allow-unknown", help="Make unknown nodes and subtrees warnings, not errors.")
    ] = False,
    given: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="A blackboard key that 'run --set' will give.")
    ] = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the mistakes in tree files, without running them."""
    registry = node_registry(plugin)
    found = [
        engine.check_tree(
            _file(tree), registry, models=models or (), allow_unknown=allow_unknown, given=given or ()
        )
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
    leaves: Annotated[Path | None, typer.Option(metavar="FILE", help=_LEAVES)] = None,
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
    """Try a tree's logic with no robot: you say what each leaf returns."""
    scripts = engine.read_leaves(leaves) if leaves else engine.Leaves({})
    result = engine.dry_run(
        _file(tree),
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
        str | None, typer.Argument(metavar="[ID]", help="A node, such as PlaceOn, to see its ports in full.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also list the parts of the executive's own loop.")
    ] = False,
    palette: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every node to a model file for Groot2.")
    ] = None,
    plugin: PluginOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every node, as one JSON object.")] = False,
) -> None:
    """List the nodes that you can build a tree from, by job."""
    registry = node_registry(plugin)
    listed = engine.list_nodes(registry)
    if node_id is not None:
        listed = [named_node(listed, node_id)]
    if palette:
        _write(palette, engine.palette_xml(registry))
    if as_json:
        typer.echo(json.dumps({"nodes": listed}))
    elif node_id is not None:
        print_ports(listed[0])
    elif not palette:
        print_groups(listed, [group for group in registry.groups() if everything or not group.internal])


def draw(
    tree: TreeArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Where to write it; by default TREE.svg, here.")
    ] = None,
    main: MainOption = None,
    fold: Annotated[bool, typer.Option("--fold", help="Draw each subtree as one node.")] = False,
    plugin: PluginOption = None,
) -> None:
    """Draw a tree as an SVG picture."""
    out = out or Path(f"{tree.stem}.svg")
    if out.suffix.lower() != ".svg":
        raise InputError("the picture is SVG; give a name that ends in .svg", out)
    _write(out, engine.draw_file(_file(tree), node_registry(plugin), main, fold=fold))


def _file(tree: Path) -> Path:
    """As for 'run', an example may be given by its name."""
    example = examples().get(str(tree).lower())
    return example.tree if example and not tree.is_file() else tree


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None
    typer.echo(f"Wrote {path}", err=True)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
