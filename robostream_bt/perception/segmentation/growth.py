"""Give each undecided pixel to the seed that it reaches over the weakest edges.

This is a watershed cut: a minimum spanning forest of the pixel grid, rooted in the seeds. Its borders run
between pixels, so a silhouette is neither fattened nor thinned.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast
from robostream_bt.perception.thresholds import DEPTH_STEP, SHEEN

UNDECIDED = -1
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
    rows, columns = np.divmod(undecided, width)
    inside = np.concatenate([columns < width - 1, rows < height - 1, columns > 0, rows > 0])
    start = np.tile(np.arange(count), 4)[inside]
    there = np.concatenate([undecided + step for step in (1, width, -1, -width)])[inside]
    seeded = seeds.take(there) != UNDECIDED
    once = seeded | (there > undecided[start])
    start, there, seeded = start[once], there[once], seeded[once]
    cost = _edge_cost(undecided[start], there, color, depth, plain)

    # All seeds are one root node, to which each pixel keeps only its cheapest edge.
    to_seed = np.flatnonzero(seeded)[np.argsort(-cost[seeded])]
    cheapest = np.full(count, -1)
    cheapest[start[to_seed]] = to_seed
    edges = np.concatenate([np.flatnonzero(~seeded), cheapest[cheapest >= 0]])
    end = np.where(seeded[edges], count, np.searchsorted(undecided, there[edges]))
    graph = csr_matrix((cost[edges], (start[edges], end)), shape=(count + 1, count + 1))
    tree = csgraph.minimum_spanning_tree(graph, overwrite=True)

    _, branch = csgraph.connected_components(tree[:count, :count], directed=False)
    links = tree.tocoo()
    rooted = np.minimum(links.row, links.col)[np.maximum(links.row, links.col) == count]
    label_of_branch = np.zeros(count, seeds.dtype)
    label_of_branch[branch[rooted]] = seeds.take(there[cheapest[rooted]])
    labels = seeds.copy()
    labels.put(undecided, label_of_branch[branch])
    return labels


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
    return 1e-6 + step + plain.take(here) * (chromatic_contrast(near, far) + shading / 2)
