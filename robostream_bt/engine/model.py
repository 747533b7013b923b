"""The model of a node type: all that the checker, the palette and a constructor know of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from robostream_bt.engine.ports import Input, Port, key_in
from robostream_bt.engine.script import Program, parse_script
from robostream_bt.engine.status import Kind
from robostream_bt.engine.values import shown
from robostream_bt.errors import choices

PRECONDITIONS = ("_failureIf", "_successIf", "_skipIf", "_while")
POSTCONDITIONS = ("_onSuccess", "_onFailure", "_post", "_onHalted")
CONDITIONS = PRECONDITIONS + POSTCONDITIONS
AUTOREMAP = Input("_autoremap", bool, default=False)

# The fewest and the most children, unless a node type says otherwise.
CHILD_COUNTS: Mapping[Kind, tuple[int, int | None]] = {
    Kind.ACTION: (0, 0),
    Kind.CONDITION: (0, 0),
    Kind.CONTROL: (1, None),
    Kind.DECORATOR: (1, 1),
    Kind.SUBTREE: (0, 0),
}


@dataclass(frozen=True)
class NodeModel:
    """A node type's ID, kind, ports and number of children."""

    node_id: str
    kind: Kind
    ports: Mapping[str, Port]
    child_count: tuple[int, int | None]
    description: str = ""
    fills_text: bool = False

    def fills(self, port: Port) -> bool:
        """Whether each ``{key}`` within this port's text stands for the key's value."""
        return self.fills_text and port.reads and port.type is str

    def faults(self, settings: Mapping[str, Any], children: int) -> Iterator[str]:
        """All that is wrong with a node of this type that has these settings and so many children."""
        fewest, most = self.child_count
        if children < fewest or (most is not None and children > most):
            yield f"{self.node_id} takes {self._children_wanted()}, but has {children}"
        for name, setting in settings.items():
            try:
                if name in self.ports:
                    _check_setting(self.ports[name], setting)
                elif name in CONDITIONS:
                    as_program(setting)
                else:
                    valid = CONDITIONS if name.startswith("_") else self.ports
                    yield f"{self.node_id} has no port '{name}'; {choices(name, valid)}"
            except ValueError as error:
                yield f"{name} of {self.node_id}: {error}"
        for port in self.ports.values():
            if port.required and port.name not in settings:
                yield f"{self.node_id} needs the port '{port.name}'"

    def with_defaults(self, settings: Mapping[str, Any]) -> Iterator[tuple[Port, Any]]:
        """Each port that has a setting or a default, with that value."""
        for port in self.ports.values():
            if port.name in settings or not port.required:
                yield port, settings.get(port.name, port.default)

    def _children_wanted(self) -> str:
        fewest, most = self.child_count
        noun = "child" if (most or fewest) == 1 else "children"
        if most is None:
            return f"at least {fewest} {noun}"
        if most == 0:
            return "no children"
        return f"exactly {most} {noun}" if fewest == most else f"{fewest} to {most} {noun}"


def as_program(setting: str | Program) -> Program:
    return setting if isinstance(setting, Program) else parse_script(setting)


def _check_setting(port: Port, setting: Any) -> None:
    key = key_in(setting, port.name)
    text = setting.strip() if isinstance(setting, str) else ""
    if key in ("", "@") or text == "{}":
        raise ValueError("the braces name no key")
    if key is not None:
        return
    if text.startswith("{") and "}" not in text:
        raise ValueError(f"the closing brace of {shown(text)} is missing")
    if port.reads:
        port.convert(setting)
    elif text:
        raise ValueError(f"an output is wired to a key in braces, such as {shown('{' + text + '}')}")
