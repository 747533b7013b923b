"""Messages as rosidl generates them: fixed fields, each of one type. An int is no float."""

import copy
from array import array
from typing import ClassVar


def message(name, /, constants=None, defaults=None, **fields):
    """A field's type is a class, or a list of one class."""
    attributes = {"FIELDS": fields, "DEFAULTS": defaults or {}, "__slots__": tuple(fields)}
    return type(name, (Message,), attributes | (constants or {}))


def crossed(value, kind):
    """A message crosses the binding serialized, and so as a copy (ros_msg_typecasters.hpp)."""
    if type(value) is not kind:
        raise TypeError(f"incompatible function arguments: expected {kind.__name__}")
    return copy.deepcopy(value)


def _empty(kind):
    return [] if isinstance(kind, list) else array("b") if kind is array else kind()


class Message:
    __slots__ = ()
    FIELDS: ClassVar = {}
    DEFAULTS: ClassVar = {}

    def __init__(self, **values):
        for name, kind in self.FIELDS.items():
            if name not in values:
                setattr(self, name, self.DEFAULTS.get(name, _empty(kind)))
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name, value):
        assert name in self.FIELDS, f"Invalid arguments passed to constructor: {name}"
        kind = self.FIELDS[name]
        if isinstance(kind, list):
            fits = isinstance(value, list | tuple) and all(isinstance(item, kind[0]) for item in value)
        else:
            fits = isinstance(value, kind)
        assert fits, f"The '{name}' field must be of type '{kind}'"
        object.__setattr__(self, name, value)

    def __deepcopy__(self, memo):
        twin = object.__new__(type(self))
        for name in self.FIELDS:
            object.__setattr__(twin, name, copy.deepcopy(getattr(self, name)))
        return twin
