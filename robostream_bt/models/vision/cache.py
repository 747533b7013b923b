"""Keeps the general vocabulary's embeddings on disk, as a CPU takes longer over them than over a frame."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from robostream_bt.geometry import Array

_FORMAT = 1
_ROUNDING = 1e-2  # between two devices' results for a unit vector


def cached_embeddings(
    model: str, texts: Sequence[str], embed: Callable[[Sequence[str]], Sequence[Array]]
) -> Array:
    """A row for each text. The first is always worked out, which shows whether the weights have changed."""
    (first,) = embed(texts[:1])
    key = hashlib.sha256("\n".join([model, *texts]).encode(errors="replace")).hexdigest()[:16]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111  # never raises
    path = Path(home) / "robostream" / f"vocabulary-{_FORMAT}-{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        kept = np.load(path)
        if kept.shape == (len(texts), len(first)) and np.allclose(kept[0], first, atol=_ROUNDING):
            return kept
    rows = np.array([first, *embed(texts[1:])])
    with suppress(OSError):  # Without a cache, the next start is only slower.
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.save(file, rows)
        Path(file.name).replace(path)
    return rows
