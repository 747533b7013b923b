"""Turns the project's dataclasses into JSON data and back, for what it stores for its own use."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar

import numpy as np
import pydantic

from robostream_bt.errors import InputError

T = TypeVar("T")


def to_data(value: object) -> Any:
    return _adapter(type(value)).dump_python(value, mode="json", warnings=False, fallback=np.generic.item)


def from_data(kind: type[T], data: object) -> T:
    """Raises InputError, which names the first field that is wrong."""
    try:
        return _adapter(kind).validate_python(data)
    except pydantic.ValidationError as invalid:
        problem = invalid.errors()[0]
        field = ".".join(map(str, (kind.__name__.lower(), *problem["loc"])))
        raise InputError(f"the stored {field} is damaged: {problem['msg']}") from None


_adapter: Any = cache(pydantic.TypeAdapter)
