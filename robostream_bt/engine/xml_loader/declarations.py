"""Reads a <TreeNodesModel>: the declarations of foreign nodes and of subtrees' ports."""

from __future__ import annotations

from collections.abc import Iterator

from robostream_bt.engine.model import CHILD_COUNTS, NodeModel
from robostream_bt.engine.ports import REQUIRED, InOut, Input, Output, Port, key_in
from robostream_bt.engine.status import Kind
from robostream_bt.engine.xml_loader.elements import Element
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.errors import choices

_PORT_TAGS: dict[str, type[Port]] = {cls.tag: cls for cls in (Input, Output, InOut)} | {
    "bidirectional_port": InOut
}
_NOTES = ("description", "MetadataFields", "MetaFields")
_TYPE_NAMES = {
    str: "str string std::string",
    bool: "bool",
    float: "float double",
    int: "int long short unsigned size_t int8 int16 int32 int64 uint8 uint16 uint32 uint64",
}
_TYPES = {name: python_type for python_type, names in _TYPE_NAMES.items() for name in names.split()}


def read_declarations(section: Element, problems: Problems) -> Iterator[NodeModel]:
    for entry in section.children:
        if entry.tag not in list(Kind):
            problems.error(f"<{entry.tag}> declares no kind of node; {choices(entry.tag, Kind)}", entry)
        elif not (node_id := entry.attributes.get("ID", "").strip()):
            problems.error(f"<{entry.tag}> needs an ID", entry)
        else:
            kind = Kind(entry.tag)
            ports = {port.name: port for port in _ports(entry, kind, problems)}
            notes = [" ".join(child.text.split()) for child in entry.children if child.tag == "description"]
            yield NodeModel(node_id, kind, ports, CHILD_COUNTS[kind], " ".join(notes))


def _ports(entry: Element, kind: Kind, problems: Problems) -> Iterator[Port]:
    for element in entry.children:
        if element.tag in _NOTES:
            continue
        if element.tag not in _PORT_TAGS:
            problems.error(f"<{element.tag}> is no port; {choices(element.tag, _PORT_TAGS)}", element)
        elif not element.attributes.get("name", "").strip():
            problems.error(f"<{element.tag}> needs a name", element)
        else:
            yield _port(element, kind, problems)


def _port(element: Element, kind: Kind, problems: Problems) -> Port:
    """Only a subtree's inputs can be required: a foreign node may do without a port that has no default."""
    cls, name = _PORT_TAGS[element.tag], element.attributes["name"].strip()
    type_name = element.attributes.get("type", "").strip()
    port_type = _TYPES.get(type_name) or _TYPES.get(
        type_name.removeprefix("unsigned ").removesuffix("_t"), object
    )
    description = element.attributes.get("description") or " ".join(element.text.split())
    default = element.attributes.get("default")
    if kind is not Kind.SUBTREE:
        return cls(name, port_type, default=None, description=description)
    try:
        if default and key_in(default, name) is None:
            Input(name, port_type).convert(default)
    except ValueError as error:
        problems.error(f"the default of '{name}': {error}", element)
        default = ""
    return cls(
        name,
        port_type,
        default=REQUIRED if default is None and cls.reads else default,
        description=description,
    )
