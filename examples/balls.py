"""A shape estimator that knows spheres, and a detector that calls them balls."""

import numpy as np

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.perception import Estimate, Outline

ROUGHNESS = 0.0015  # m by which the points of a sphere miss it, on average
SLICES = 7


def sphere_through(points):
    """Its centre and radius, by linear least squares; None if the points lie on no sphere."""
    system = np.column_stack([2 * points, np.ones(len(points))])
    center = np.linalg.lstsq(system, np.sum(points**2, axis=1))[0][:3]
    radii = np.linalg.norm(points - center, axis=1)
    curved = radii.mean() < np.ptp(points, axis=0).max()
    return (center, radii.mean()) if curved and radii.std() < ROUGHNESS else None


def ball(center, radius):
    """A sphere as a stack of discs."""
    thickness = 2 * radius / SLICES
    heights = (np.arange(SLICES) + 0.5) * thickness - radius
    discs = [
        Solid(Shape(Kind.CYLINDER, (across, across, thickness)), Pose.at(np.add(center, (0, 0, height))))
        for height, across in zip(heights, 2 * np.sqrt(radius**2 - heights**2), strict=True)
    ]
    return Solid.of_pieces(discs, np.eye(3), round=True)


class Spheres:
    def estimate(self, cluster, expected):
        sphere = sphere_through(cluster.points)
        return [Estimate(ball(*sphere))] if sphere else []


class Balls:
    needs_words = False

    def outline(self, seen, words):
        """A trained model would look at ``seen.frame.color``. This one goes by the shapes that were found."""
        return [
            Outline(seen.labels == number, ("ball",) if len(token.solid.pieces) == SLICES else ())
            for number, token in enumerate(seen.tokens, 1)
        ]
