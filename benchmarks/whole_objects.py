"""Scores masks against a simulator's own, for the benchmarks that run perception in other people's worlds.

An object is whole if one mask overlaps it by 75% of their union. A mask is extra if it overlaps none by half.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from robostream_bt.geometry import Array, Frame, Solid
from robostream_bt.perception import Perceiver

#: A frame, and the true mask of each object in it.
Labelled = tuple[Frame, list[Array]]
_FEWEST = 100  # pixels of an object that is in view


def score(labels: Array, masks: list[Array]) -> tuple[int, int]:
    """The whole objects and the extra masks."""
    found = [labels == label for label in range(1, labels.max() + 1)]
    overlaps = np.array([[(one & true).sum() / (one | true).sum() for true in masks] for one in found])
    overlaps = overlaps.reshape(len(found), len(masks))
    return int((overlaps > 0.75).any(axis=0).sum()), int((overlaps <= 0.5).all(axis=1).sum())


def in_view(bodies: Array, ids: Iterable[int]) -> list[Array]:
    return [mask for id in ids if np.count_nonzero(mask := bodies == id) >= _FEWEST]


def seeds_from_command_line(description: str | None) -> range:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--frames", type=int, default=40)
    options = parser.parse_args()
    return range(options.seed, options.seed + options.frames)


def report(name: str, labelled: Callable[[int], Labelled], seeds: range, arm: Sequence[Solid] = ()) -> None:
    rows = []
    for frame, masks in map(labelled, seeds):
        began = time.process_time()
        labels = Perceiver().observe(frame, arm).labels
        rows.append((1000 * (time.process_time() - began), len(masks), *score(labels, masks)))
    times, objects, whole, extra = np.array(rows).T
    print(f"{name}: {whole.sum():.0f} of {objects.sum():.0f} whole, {extra.sum():.0f} extra masks", end="; ")
    print(f"{np.median(times):.0f} ms at the median, {times.max():.0f} ms at worst")
