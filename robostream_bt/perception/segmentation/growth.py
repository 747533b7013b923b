"""Give each undecided pixel to the seed that it reaches over the weakest edges.

This is a watershed cut: a minimum spanning forest of the pixel grid, rooted in the seeds. Its borders run
between pixels, so a silhouette is neither fattened nor thinned.
"""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast
from robostream_bt.perception.thresholds import DEPTH_STEP, SHEEN

UNDECIDED = -1
_NO_EDGE = np.iinfo(np.int64).max
_UNKNOWN_STEP = 0.7  # Depth drops out mostly at edges, so a hole is some evidence of one.


def grow(seeds: Array, color: Array, depth: Array, plain: Array) -> Array:
    """Replace every ``UNDECIDED`` in ``seeds`` by a label; 0 is the background's.

    Args:
        seeds: (height, width) labels.
        color: (height, width, 3).
        depth: (height, width) metres, with 0 where unknown.
        plain: (height, width), true where an edge in colour is evidence of an edge between objects.
    """
    undecided = np.flatnonzero(seeds.ravel() == UNDECIDED)
    count, (height, width) = len(undecided), seeds.shape
    if not count:
        return seeds
    # A node is an undecided pixel or, numbered after those, a label.
    nodes = seeds.ravel() + count
    nodes[undecided] = np.arange(count)
    rows, columns = np.divmod(undecided, width)
    inside = np.concatenate([columns < width - 1, rows < height - 1, columns > 0, rows > 0])
    here = np.tile(undecided, 4)[inside]
    there = np.concatenate([undecided + step for step in (1, width, -1, -width)])[inside]
    ends = nodes.take([here, there])
    once = np.flatnonzero(ends[0] < ends[1])
    costs = _edge_cost(here.take(once), there.take(once), color, depth, plain)
    roots = _roots(ends.take(once, axis=1).astype(np.intp), costs, count)
    labels = seeds.copy()
    labels.put(undecided, np.maximum(roots - count, 0))
    return labels


def _roots(ends: Array, costs: Array, free: int) -> Array:
    """For each of the first ``free`` nodes, the later one in whose tree it lies, by Borůvka's method.

    ``ends`` has a column for each edge. In a round every tree without such a root joins its nearest
    neighbour, which at least halves their number.
    """
    own = np.arange(max(free, ends.max(initial=0) + 1))
    roots = own
    # The bits of costs sort as the costs do. An edge's number goes below them, and breaks ties.
    ranks = costs.astype(np.float32).view(np.int32).astype(np.int64) << 32
    while ends.size:
        cheapest = np.full(len(own), _NO_EDGE)
        edges = ranks + np.arange(len(ranks))
        for end in ends:
            np.minimum.at(cheapest, end, edges)
        joining = np.flatnonzero(cheapest[:free] < _NO_EDGE)
        parents = own.copy()
        parents[joining] = ends.take(cheapest[joining] & 0xFFFFFFFF, axis=1).sum(axis=0) - joining
        mutual = parents.take(parents) == own
        parents = np.where(mutual, np.minimum(own, parents), parents)
        while ((higher := parents.take(parents)) != parents).any():
            parents = higher
        roots, ends = parents.take(roots), parents.take(ends)
        between = np.flatnonzero((ends[0] != ends[1]) & (ends.min(axis=0) < free))
        ends, ranks = ends.take(between, axis=1), ranks.take(between)
    return roots[:free]


def _edge_cost(here: Array, there: Array, color: Array, depth: Array, plain: Array) -> Array:
    """Each kind of difference between neighbours, in units of what would make an edge on its own."""
    near, far = (
        color.reshape(-1, 3).take(side, axis=0).T.astype(np.float32, order="C") for side in (here, there)
    )
    shading = np.abs(np.log(brightness(near) / brightness(far))) / np.log(SHEEN)
    own, other = depth.take(here), depth.take(there)
    step = np.abs(own - other) / DEPTH_STEP
    # A small step is mostly noise, which must not drown a faint edge in colour.
    step = np.where((own > 0) & (other > 0), step * np.minimum(step, 1), _UNKNOWN_STEP)
    return step + plain.take(here) * (chromatic_contrast(near, far) + shading / 2)
