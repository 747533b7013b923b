"""A registry's nodes for people and for Groot2."""

from __future__ import annotations

import enum
from typing import Any
from xml.etree.ElementTree import Element

from robostream_bt.engine.markup import add, serialised
from robostream_bt.engine.model import NodeModel
from robostream_bt.engine.ports import Port
from robostream_bt.engine.registry import Registry
from robostream_bt.engine.values import as_written

_CPP_TYPES = {str: "std::string", int: "int", float: "double", bool: "bool"}
_NOT_IN_GROOT = ("RecoveryNode",)  # built in here, but Nav2's and not BehaviorTree.CPP's


def list_nodes(registry: Registry) -> list[dict[str, Any]]:
    """Every node type and library tree as JSON data, by kind and then by ID."""
    return [
        {
            "id": model.node_id,
            "kind": model.kind.value,
            "builtin": registry.is_builtin(model.node_id),
            "group": registry.group(model.node_id).title,
            "internal": registry.group(model.node_id).internal,
            "description": _summary(model),
            "ports": [_listed(port) for port in model.ports.values()],
        }
        for model in registry.models()
    ]


def palette_xml(registry: Registry) -> str:
    """A TreeNodesModel file for Groot2 to import, without the nodes that it has built in."""
    root = Element("root", BTCPP_format="4")
    section = add(root, "TreeNodesModel")
    for model in registry.models():
        if registry.is_builtin(model.node_id) and model.node_id not in _NOT_IN_GROOT:
            continue
        entry = add(section, model.kind.value, ID=model.node_id)
        for port in model.ports.values():
            type_name = None if port.type is object else _CPP_TYPES.get(port.type, port.type_name)
            details = {"type": type_name, "default": _default(port)}
            given = {name: value for name, value in details.items() if value is not None}
            add(entry, port.tag, port.description, name=port.name, **given)
        if model.description:
            add(add(entry, "MetadataFields"), "Metadata", description=_summary(model))
    return serialised(root)


def _listed(port: Port) -> dict[str, Any]:
    return {
        "name": port.name,
        "direction": port.tag.removesuffix("_port"),
        "type": port.type_name,
        "required": port.required,
        "default": _default(port),
        "description": port.description,
    }


def _default(port: Port) -> str | None:
    """The default, if it can be written in an attribute."""
    writable = not port.required and isinstance(port.default, str | int | float | enum.Enum)
    return as_written(port.default) if writable else None


def _summary(model: NodeModel) -> str:
    """The first paragraph of the description, on one line."""
    return " ".join(model.description.split("\n\n")[0].split())
