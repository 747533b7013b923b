"""Loads a transformers model by hub name or folder, or says what is missing and how to get it."""

from __future__ import annotations

import importlib.util
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robostream_bt.errors import ComponentError, InputError

INSTALL = "pip install '.[models]' in your clone of robostream_bt"
#: Working memory is taken to add this share to the weights.
_HEADROOM = 0.2
_LIBRARIES = ("torch", "torchvision", "transformers")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


@dataclass(frozen=True)
class Loaded:
    """A model on its device, ready for inference, and its processor."""

    model: Any
    processor: Any


def is_installed() -> bool:
    """Whether the `models` extra is, without the seconds that it takes to import."""
    return all(map(importlib.util.find_spec, _LIBRARIES))


def require(*modules: str) -> None:
    """Import the libraries of the `models` extra, and these further ones. Raises ComponentError."""
    for module in (*_LIBRARIES, *modules):
        try:
            importlib.import_module(module)
        except (ImportError, OSError, RuntimeError) as error:  # the last two: builds that do not match
            raise ComponentError(f"local models need {module} ({_gist(error)}); run {INSTALL}") from None


def choose_device(name: str | None = None) -> Any:
    """The torch device of this name, or with none a GPU if there is one."""
    require()
    import torch

    gpu = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    if name in (None, "auto"):
        return gpu or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError:
        raise InputError(f"--device: '{name}' is no device such as cpu, cuda, cuda:1 or mps") from None
    if device.type != "cpu" and not (
        gpu and gpu.type == device.type and (device.index or 0) < torch.accelerator.device_count()
    ):
        raise ComponentError(f"torch finds no device '{name}'; install a torch for it, or give --device cpu")
    return device


def load(
    name: str,
    kind: str,
    device: str | None = None,
    setting: str = "--model",
    half: bool = False,
    processor_kind: str = "AutoProcessor",
) -> Loaded:
    """Raises ComponentError, before any weights are fetched if they cannot fit. Runs none of a model's code.

    Args:
        kind: the name of its class in transformers, such as "Sam2Model" or "AutoModel".
        setting: how the user names another model, for messages.
        half: whether 16-bit weights will do. A CPU, where they are slow, gets them only to make room.
        processor_kind: the name of its processor's class, where the checkpoint names another.
    """
    place, config = choose_device(device), load_config(name, setting)
    import torch
    import transformers

    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    builder = getattr(transformers, kind)
    with _reading(name, setting), torch.device("meta"):
        empty = builder.from_config(config) if hasattr(builder, "from_config") else builder(config)
    numbers, free = empty.num_parameters() * (1 + _HEADROOM), free_memory(place)
    dtype = torch.bfloat16 if half and (place.type != "cpu" or numbers * 4 > free) else torch.float32
    if (needed := numbers * dtype.itemsize) > free:
        raise _no_room(
            name, setting, f"needs {needed / 1e9:.1f} GB, and {place} has {free / 1e9:.1f} GB free"
        )
    with _reading(name, setting), enough_memory(name, setting):
        processor = getattr(transformers, processor_kind).from_pretrained(
            _source(name), trust_remote_code=False
        )
        model, report = builder.from_pretrained(
            _source(name), dtype=dtype, trust_remote_code=False, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):  # transformers would fill them with random numbers
            raise ValueError(f"it is no {kind}, as it lacks {missing[0]}")
        return Loaded(model.to(place).eval().requires_grad_(False), processor)


def load_config(name: str, setting: str = "--model") -> Any:
    """A model's configuration, which tells that it exists and what it is without fetching its weights."""
    require()
    import transformers

    transformers.logging.set_verbosity_error()
    with _reading(name, setting):
        if not (Path(_source(name)).is_dir() or _HUB_NAME.fullmatch(name)):
            raise OSError("there is no such folder")
        return transformers.AutoConfig.from_pretrained(_source(name), trust_remote_code=False)


@contextmanager
def enough_memory(name: str, setting: str = "--model") -> Iterator[None]:
    """Turns running out of memory, on any device, into a ComponentError with the remedy."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError) or re.search("out of memory|allocate memory", str(error)):
            raise _no_room(name, setting, "ran out of memory") from None
        raise


def free_memory(device: Any) -> float:
    """Bytes, within a container's limit too. Infinite where the system does not tell."""
    import torch

    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0]
    free = math.inf
    with suppress(OSError, ValueError, IndexError):
        free = 1024 * int(Path("/proc/meminfo").read_text().split("MemAvailable:")[1].split()[0])
    with suppress(OSError, ValueError, IndexError):
        group = Path("/sys/fs/cgroup")
        used = int((group / "memory.stat").read_text().split("anon ")[1].split()[0])
        free = min(free, int((group / "memory.max").read_text()) - used)
    return free


@contextmanager
def _reading(name: str, setting: str) -> Iterator[None]:
    try:
        yield
    except ComponentError:
        raise
    except ImportError as error:
        raise ComponentError(f"'{name}' needs a library ({_gist(error)}); run {INSTALL}") from None
    except Exception as error:  # the hub, safetensors and each model have errors of their own
        raise ComponentError(
            f"cannot load the model '{name}' ({_gist(error)}); check the name and the network, run "
            f"`hf auth login` if the model is gated, or set {setting} to a folder that holds it"
        ) from None


def _source(name: str) -> str:
    return str(Path(name).expanduser()) if name.startswith("~") else name


def _no_room(name: str, setting: str, problem: str) -> ComponentError:
    remedy = f"free some, choose a smaller model with {setting}, or another --device"
    return ComponentError(f"the model '{name}' {problem}; {remedy}")


def _gist(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
