"""The simulator's end of the bridge. Its own Python, from 3.8 on, runs this file and nothing else of ours.

    python host.py SOCKET ADAPTER.py

It makes the adapter's ``Simulator`` and calls its methods. Requests and answers are pickled built-in values
and NumPy arrays, on a socket that only the parent has the other end of.
"""

from __future__ import annotations

import importlib.util
import io
import os
import pickle
import socket
import sys
import traceback
import types
from pathlib import Path
from typing import Any

_PACKAGE = "_adapter"


class _Packer(pickle.Pickler):
    """Packs arrays as their bytes, as one version of NumPy cannot read the pickles of another."""

    def persistent_id(self, value: Any) -> Any:
        if not type(value).__module__.startswith("numpy"):
            return None
        if value.dtype.hasobject:
            raise TypeError("it gave an array of Python objects, and not of numbers")
        return value.dtype.str, value.shape, value.tobytes()


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, packed: Any) -> Any:
        import numpy  # an adapter that is sent no array needs none

        kind, shape, data = packed
        array = numpy.frombuffer(data, kind).reshape(shape)
        return array.copy() if shape else array.item()

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"it gave a {module}.{name}, and not numbers, text, lists or arrays")


def packed(message: object) -> bytes:
    _Packer(buffer := io.BytesIO(), protocol=4).dump(message)
    return buffer.getvalue()


def unpack(stream: io.BufferedIOBase) -> Any:
    return _Unpacker(stream).load()


def _simulator(adapter: Path) -> Any:
    """The adapter may import the files beside it, and none of them hides an installed package."""
    sys.modules[_PACKAGE] = package = types.ModuleType(_PACKAGE)
    package.__path__ = [str(adapter.parent)]
    sys.path[:] = [*(entry for entry in sys.path if entry != str(Path(__file__).parent)), *package.__path__]
    spec: Any = importlib.util.spec_from_file_location(
        f"{_PACKAGE}.{adapter.stem.replace('.', '_')}", adapter
    )
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Simulator()


def _report(error: BaseException, adapter: Path, loaded: bool) -> dict[str, Any]:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(adapter)
    ]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    return {"error": f"{type(error).__name__}: {error}", "line": line, "loaded": loaded}


def serve(descriptor: int, adapter: Path) -> None:
    stream, simulator = socket.socket(fileno=descriptor).makefile("rwb"), None
    while stream.peek(1):
        try:
            method, arguments, keywords = unpack(stream)
            simulator = _simulator(adapter) if simulator is None else simulator
            answer = packed({"value": getattr(simulator, method)(*arguments, **keywords)})
        except Exception as error:
            traceback.print_exc()
            answer = packed(_report(error, adapter, simulator is not None))
        stream.write(answer)
        stream.flush()


if __name__ == "__main__":
    serve(int(sys.argv[1]), Path(sys.argv[2]))
    os._exit(0)  # a simulator's threads would keep a gentler exit waiting
