"""Reads an XML file into elements that know their line."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from robostream_bt.engine.limits import MAX_DEPTH, MAX_ELEMENTS
from robostream_bt.errors import InputError
from robostream_bt.files import read_text

_OUTER_LEVELS = 2  # <root> and <BehaviorTree>

_VALUE = re.compile(r""" "[^"]*+" | '[^']*+' """, re.VERBOSE)
_MARKUP = re.compile(
    rf"""(?P<remark> <!--.*?--> | <\?xml\s[^<>]*+> )
       | <!--.* | <!\[CDATA\[.*?(?:\]\]>|\Z)
       | (?P<tag> <\w[^\s<>]*+ (?: \s++ [^\s=<>]++ \s*+=\s*+ (?:{_VALUE.pattern}) )*+ \s*+ )""",
    re.VERBOSE | re.DOTALL,
)
_VALUE_OR_SPACE = re.compile(rf"(?P<value>{_VALUE.pattern}) | [^\S\n]", re.VERBOSE)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    file: Path
    line: int
    children: list[Element] = field(default_factory=list, repr=False)
    text: str = ""


def read_elements(path: Path) -> Element:
    """The outermost element of a file. Raises InputError with the line."""
    text = read_text(path)
    if not text.strip():
        raise InputError('the file is empty; a tree file starts with <root BTCPP_format="4">', path, 1)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    outside = Element("", {}, path, 1)
    unclosed, numbers = [outside], itertools.count(1)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(unclosed) > MAX_DEPTH + _OUTER_LEVELS:
            raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path, parser.CurrentLineNumber)
        if next(numbers) > MAX_ELEMENTS:
            raise InputError(f"past the limit of {MAX_ELEMENTS:,} elements", path, parser.CurrentLineNumber)
        element = Element(tag, attributes, path, parser.CurrentLineNumber)
        unclosed[-1].children.append(element)
        unclosed.append(element)

    def add_text(data: str) -> None:
        unclosed[-1].text += data

    def refuse_doctype(*_: object) -> None:
        cause = "<!DOCTYPE> and its entities are not supported, as they can expand without limit; remove it"
        raise InputError(cause, path, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: unclosed.pop()
    parser.CharacterDataHandler = add_text
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(_MARKUP.sub(_made_strict, text), True)
    except expat.ExpatError as error:
        cause, inner = expat.ErrorString(error.code), unclosed[-1]
        if inner is not outside and cause in (
            expat.errors.XML_ERROR_TAG_MISMATCH,
            expat.errors.XML_ERROR_NO_ELEMENTS,
        ):
            cause = f"<{inner.tag}> of line {inner.line} is not closed"
        raise InputError(f"not valid XML: {cause}", path, error.lineno) from None
    return outside.children[0]


def _made_strict(markup: re.Match[str]) -> str:
    """Mend what BehaviorTree.CPP's lenient reader takes, such as ``a < b && c`` in a script. Lines stay."""
    if markup["remark"]:
        return "\n" * markup["remark"].count("\n")
    if markup["tag"]:
        return _VALUE_OR_SPACE.sub(lambda part: _escaped(part["value"] or " "), markup["tag"])
    return markup[0]


def _escaped(value: str) -> str:
    return _BARE_AMPERSAND.sub("&amp;", value).replace("<", "&lt;")
