"""How much there is of a shape, and where its mass lies if it is of one material throughout."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from robostream_bt.geometry.pose import Array
from robostream_bt.geometry.shapes import Kind, Shape, Solid


def volume(solid: Solid) -> float:
    """Of a primitive, with any hollow filled. What it is made of is the sum over its ``parts``."""
    shape = solid.shape
    return math.prod(shape.size) * (math.pi / 4 if shape.round else 0.5 if shape.kind is Kind.PRISM else 1)


def center_of_mass(solid: Solid) -> Array:
    return solid.pose.apply(own_center_of_mass(solid.shape))


@lru_cache(maxsize=128)
def own_center_of_mass(shape: Shape) -> Array:
    """In the shape's own frame."""
    middles = [part.vertices.mean(axis=0) for part in shape.parts]
    return np.average(middles, axis=0, weights=[volume(part) for part in shape.parts])
