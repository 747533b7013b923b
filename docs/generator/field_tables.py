"""Tables of a file format's keys and of a record's fields, from the ``Attributes:`` of its docstring."""

from __future__ import annotations

import dataclasses
import inspect
import pkgutil
import re
import sys
from collections.abc import Collection

from markup import codes, sentence, table
from pydantic.fields import FieldInfo

_ATTRIBUTE = re.compile(r"^    (\w+(?:, \w+)*):(.*(?:\n        .*)*)", re.MULTILINE)


def keys(name: str) -> str:
    """For a Schema, named as ``module:Class``."""
    schema = pkgutil.resolve_name(name)
    declared = {field.alias or key: field for key, field in schema.model_fields.items() if key != "format"}
    rows = [
        (
            codes(group),
            ", ".join(dict.fromkeys(filter(None, (_default(declared[key]) for key in group)))),
            text,
        )
        for group, text in _descriptions(schema, declared)
    ]
    return table(("Key", "Default", "Meaning"), rows)


def fields(name: str) -> str:
    """For a dataclass, named as ``module:Class``."""
    record = pkgutil.resolve_name(name)
    declared = [field.name for field in dataclasses.fields(record)]
    return table(
        ("Field", "Meaning"), [(codes(group), text) for group, text in _descriptions(record, declared)]
    )


def _descriptions(owner: type, declared: Collection[str]) -> list[tuple[list[str], str]]:
    section = inspect.cleandoc(owner.__doc__ or "").partition("Attributes:\n")[2]
    found = [(names.split(", "), sentence(text)) for names, text in _ATTRIBUTE.findall(section)]
    described = {name for names, _ in found for name in names}
    where = f"The 'Attributes:' in the docstring of {owner.__module__}.{owner.__name__}"
    if missing := set(declared) - described:
        sys.exit(f"{where} must describe: {', '.join(sorted(missing))}")
    if stale := described - set(declared):
        sys.exit(f"{where} describe what it does not have: {', '.join(sorted(stale))}")
    return found


def _default(field: FieldInfo) -> str:
    """Empty where there is none to show, or where it depends on the computer."""
    if field.is_required():
        return "required"
    text = "" if field.default == sys.executable else _as_yaml(field.default)
    return text and f"`{text}`"


def _as_yaml(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:g}"
    if isinstance(value, tuple) and value:
        return f"[{', '.join(map(_as_yaml, value))}]"
    return value if isinstance(value, str) else ""
