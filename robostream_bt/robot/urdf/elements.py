"""A URDF's XML, in which each element knows its file and line."""

from __future__ import annotations

import re
from pathlib import Path
from typing import cast
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.files import MAX_DEPTH
from robostream_bt.geometry import Array, Pose

_DECLARATION = re.compile(r"<\?xml\b.*?\?>")
_UNEXPANDED = re.compile(r"\$[{(]")


class Unexpanded(InputError):
    """The text is xacro, and no URDF yet."""


class Element(ElementTree.Element):
    source: str | Path
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.source, self.line)

    def every(self, path: str) -> list[Element]:
        return cast(list[Element], self.findall(path))

    def child(self, tag: str) -> Element:
        """The first child of that tag, or an empty one that stands for it."""
        return next(iter(self.every(tag)), _element(tag, {}, self.source, self.line))

    def word(self, key: str) -> str:
        if not (value := self.get(key, "").strip()):
            raise self.error(f'expected <{self.tag} {key}="…">')
        return value

    def numbers(self, key: str, count: int, default: str | None = None) -> Array:
        text = self.word(key) if default is None else self.get(key, "").strip() or default
        try:
            values = np.array(text.split(), dtype=float)
        except ValueError:
            values = np.array([])
        if len(values) != count or not np.isfinite(values).all():
            wanted = "a number" if count == 1 else f"{count} numbers with spaces between them"
            raise self.error(f"the {key} of <{self.tag}> must be {wanted}, not {text[:60]!r}")
        return values

    def number(self, key: str, default: str | None = None) -> float:
        return float(self.numbers(key, 1, default)[0])

    @property
    def origin(self) -> Pose:
        origin = self.child("origin")
        roll, pitch, yaw = origin.numbers("rpy", 3, "0 0 0")
        return Pose.at(origin.numbers("xyz", 3, "0 0 0"), yaw, pitch, roll)


def parse(text: str, source: str | Path) -> Element:
    """The <robot> element."""
    parser, unclosed = expat.ParserCreate(), [_element("", {}, source, 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = _element(tag, attributes, source, parser.CurrentLineNumber)
        simulators_own = any(outer.tag == "gazebo" for outer in unclosed)
        if tag.startswith("xacro:") or (
            not simulators_own and _UNEXPANDED.search("".join(attributes.values()))
        ):
            raise Unexpanded("this is xacro that has not been expanded", source, element.line)
        if len(unclosed) > MAX_DEPTH:
            raise element.error(f"nested deeper than the limit of {MAX_DEPTH}")
        unclosed[-1].append(element)
        unclosed.append(element)

    def refuse_entity(*_: object) -> None:
        raise InputError(
            "entities are not read; write out what they stand for", source, parser.CurrentLineNumber
        )

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: unclosed.pop()
    parser.EntityDeclHandler = refuse_entity
    try:
        # The text is decoded already, and editors leave blank lines before the declaration.
        parser.Parse(_DECLARATION.sub("", text.replace("\u00a0", " "), count=1), True)
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {expat.ErrorString(error.code)}", source, error.lineno) from None
    (root,) = unclosed[0].every("*")
    if root.tag != "robot":
        raise root.error(f"this is no URDF: it starts with <{root.tag}>, not <robot>")
    return root


def _element(tag: str, attributes: dict[str, str], source: str | Path, line: int) -> Element:
    element = Element(tag, attributes)
    element.source, element.line = source, line
    return element
