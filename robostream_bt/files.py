"""The one place that reads users' text, YAML and JSON files, with errors that name file and line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import pydantic
import yaml
from bs4 import UnicodeDammit

from robostream_bt.errors import InputError, choices

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 50_000  # counted with YAML aliases expanded
#: Tried in turn, unless a byte order mark names another. The last reads any bytes, so none is ever guessed.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
#: What is wanted, for the faults that pydantic words in Python's terms.
_WANTED = {
    **dict.fromkeys(("tuple_type", "list_type"), "expected a list, as in [a, b, c]"),
    **dict.fromkeys(("model_type", "dict_type"), "expected keys with values, as in {key: value}"),
    **dict.fromkeys(("float_parsing", "float_type"), "expected a number with no unit"),
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "expected a whole number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "expected true or false"),
    "string_type": "expected text",
}

Location = tuple[str | int, ...]


class Schema(pydantic.BaseModel):
    """Base of every file format: immutable, finite numbers, and no unknown keys."""

    model_config = pydantic.ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        valid = [field.alias or name for name, field in cls.model_fields.items()]
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            word = re.sub(r"[\s-]+", "_", str(key).strip().lower()).replace("colour", "color")
            if word not in valid and cls.model_config["extra"] == "forbid":
                raise _KeyProblem(key, f"unknown key; {choices(word, valid)}")
            if word in tidy:
                raise _KeyProblem(key, "this key is given twice")
            tidy[word] = int(value) if word == "format" and str(value).strip().isdecimal() else value
        return tidy


class _KeyProblem(ValueError):
    def __init__(self, key: object, cause: str) -> None:
        super().__init__(cause)
        self.key = str(key)


T = TypeVar("T", bound=Schema)


@dataclass(frozen=True)
class Document(Generic[T]):
    """A validated file that still knows the line of each value."""

    content: T
    path: Path
    lines: dict[Location, int]

    def error(self, cause: str, *location: str | int) -> InputError:
        """An error at the value that ``location`` (keys and list indices) leads to."""
        return InputError(cause, self.path, _line(self.lines, location))


def read_text(path: str | Path, max_bytes: int = MAX_BYTES) -> str:
    """Read a text file however it was saved: UTF-8, UTF-16 or Windows-1252, any line ending."""
    try:
        with Path(path).open("rb") as stream:
            raw = stream.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read the file: {_why_unread(error, Path(path))}", path) from None
    if len(raw) > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes:,} bytes", path)
    if not raw:  # the decoder would log a warning
        return ""
    decoded = UnicodeDammit(raw, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup
    if text is None or "\0" in text or decoded.original_encoding == _ENCODINGS[-1]:
        raise InputError("this is not a text file; save it as UTF-8", path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _why_unread(error: OSError, path: Path) -> str:
    if isinstance(error, IsADirectoryError):
        return "this is a folder; name a file in it"
    if isinstance(error, FileNotFoundError):
        start = "" if path.is_absolute() else ", which starts from the folder that you are in"
        return f"it does not exist; check the path{start}"
    return str(error.strerror)


def read_document(path: str | Path, schema: type[T]) -> Document[T]:
    """Read a YAML or JSON file and validate it against ``schema``."""
    lines: dict[Location, int] = {}
    data = _parse(read_text(path), Path(path), lines)
    if not isinstance(data, dict):
        cause = "the file is empty" if data is None else "expected 'key: value' entries"
        raise InputError(f"{cause}; the keys are {', '.join(schema.model_fields)}", path, 1)
    try:
        return Document(schema.model_validate(data), Path(path), lines)
    except pydantic.ValidationError as invalid:
        location, cause = first_problem(invalid)
        raise InputError(cause, path, _line(lines, location)) from None


def first_problem(invalid: pydantic.ValidationError) -> tuple[Location, str]:
    """Where the first wrong value is, and a cause that starts with its name."""
    problem = invalid.errors()[0]
    location, message = problem["loc"], problem["msg"].removeprefix("Value error, ")
    message = _WANTED.get(problem["type"], message)
    if isinstance(inner := problem.get("ctx", {}).get("error"), _KeyProblem):
        location = (*location, inner.key)
    elif problem["type"] == "missing":
        message = "this is required" if isinstance(location[-1], str) else "a number is missing"
        message += "; start the file with the line 'format: 1'" * (location == ("format",))
    elif problem["input"] is None:
        message = "it has no value"
    elif not isinstance(problem["input"], dict) and problem["type"] != "value_error":
        message += f", not {str(problem['input'])[:60]!r}"
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
    return location, f"{name.lstrip('.')}: {message[0].lower()}{message[1:]}" if name else message


def _line(lines: dict[Location, int], location: Sequence[str | int]) -> int:
    key = tuple(part.lower() if isinstance(part, str) else part for part in location)
    return next(lines[key[:end]] for end in range(len(key), -1, -1) if key[:end] in lines)


class _Loader(yaml.SafeLoader):
    """Leaves 045 and 1:30 as text for the schema to read. YAML 1.1 makes 37 and 90 of them."""


def _number(loader: _Loader, node: yaml.ScalarNode) -> Any:
    text = loader.construct_scalar(node)
    if re.fullmatch(r"[-+]?(0[\d_]+|[\d_]+(:[\d._]+)+)", text):
        return text
    return yaml.SafeLoader.yaml_constructors[node.tag](loader, node)


_Loader.add_constructor("tag:yaml.org,2002:int", _number)
_Loader.add_constructor("tag:yaml.org,2002:float", _number)


def with_plain_spaces(text: str) -> str:
    """Tabs and no-break spaces arrive by copy and paste, and YAML takes neither for a space."""
    return text.replace("\u00a0", " ").replace("\t", "  ")


def _parse(text: str, path: Path, lines: dict[Location, int]) -> Any:
    text = with_plain_spaces(text)
    text = re.sub(r"\n---\s*\Z", "\n", text)  # with which `ros2 topic echo` ends a message
    try:
        _check_nesting(text, path)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return None
        _index(root, (), lines, path, [MAX_VALUES])
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        start = error.context_mark
        begun = f" ({error.context} that starts on line {start.line + 1})" if start else ""
        line = error.problem_mark.line + 1 if error.problem_mark else None
        remedy = (
            "this looks like XML"
            if text.lstrip().startswith("<")
            else "check the brackets, quotes and indentation"
        )
        raise InputError(f"not valid YAML or JSON: {error.problem}{begun}; {remedy}", path, line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"not valid YAML or JSON: {str(error).splitlines()[0]}", path) from None


def _check_nesting(text: str, path: Path) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else None
            raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path, line)


def _index(node: yaml.Node, at: Location, lines: dict[Location, int], path: Path, budget: list[int]) -> None:
    """Note the line of every value, refusing repeated keys and aliases that multiply."""
    line = lines.setdefault(at, node.start_mark.line + 1)
    budget[0] -= 1
    if budget[0] < 0 or len(at) > MAX_DEPTH:
        raise InputError(f"past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels", path, line)
    if isinstance(node, yaml.SequenceNode):
        for number, item in enumerate(node.value):
            _index(item, (*at, number), lines, path, budget)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            inner = (*at, str(key.value).lower())
            if inner in lines:
                raise InputError(f"the key '{key.value}' is given twice", path, key.start_mark.line + 1)
            lines[inner] = key.start_mark.line + 1
            _index(value, inner, lines, path, budget)
