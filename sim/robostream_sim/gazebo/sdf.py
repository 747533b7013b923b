"""Writes poses, paints and solids as SDFormat."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.mass import volume

_GAMMA = 2.2


def add(parent: Element, tag: str, content: Any = None, **attributes: str) -> Element:
    """A child element. Its content is a word, a flag, numbers, or a dict of its own children."""
    element = SubElement(parent, tag, attributes)
    if isinstance(content, dict):
        for key, value in content.items():
            add(element, key, value)
    elif isinstance(content, Pose):
        element.set("rotation_format", "quat_xyzw")
        element.text = _numbers([*content.position, *content.quaternion])
    elif isinstance(content, str | bool):
        element.text = content if isinstance(content, str) else str(content).lower()
    elif content is not None:
        element.text = _numbers(np.ravel(content))
    return element


def add_system(parent: Element, name: str, kind: str = "", /, **settings: Any) -> None:
    """One of Gazebo's own plugins. Unless ``kind`` says otherwise, "joint-controller" is JointController."""
    kind = kind or name.title().replace("-", "")
    add(parent, "plugin", settings, filename=f"gz-sim-{name}-system", name=f"gz::sim::systems::{kind}")


def linear(shown: ArrayLike) -> Array:
    """The amount of light that a camera shows as this share of full brightness."""
    return np.asarray(shown, float) ** _GAMMA


def add_visuals(link: Element, solids: Iterable[Solid], rgb: ArrayLike, folder: Path) -> None:
    """Matt paint, from 0 to 255, on convex solids. Meshes are written into ``folder``."""
    paint = [*linear(np.minimum(np.divide(rgb, 255), 1)), 1]
    material = {"ambient": paint, "diffuse": paint, "specular": (0, 0, 0, 1)}
    for solid in solids:
        content = {"pose": solid.pose, "geometry": _geometry(solid.shape, folder), "material": material}
        add(link, "visual", content, name=f"visual{len(link)}")


def add_collisions(link: Element, solids: Iterable[Solid], folder: Path) -> None:
    for solid in solids:
        content = {"pose": solid.pose, "geometry": _geometry(solid.shape, folder)}
        add(link, "collision", content, name=f"collision{len(link)}")


def add_inertia(link: Element, solids: Iterable[Solid], mass: float) -> None:
    """The mass is spread evenly over convex solids, each of which turns as the box around it does."""
    parts = list(solids) or [Solid(Shape(Kind.BOX, (0.01, 0.01, 0.01)), Pose())]
    masses = np.array([volume(part) for part in parts])
    masses *= mass / masses.sum()
    centres = np.array([part.vertices.mean(axis=0) for part in parts])
    centre, spread = masses @ centres / mass, np.zeros((3, 3))
    for part, share, lever in zip(parts, masses, centres - centre, strict=True):
        edges = part.pose.rotation * part.shape.size
        spread += share * (edges @ edges.T / 12 + np.outer(lever, lever))
    tensor = np.trace(spread) * np.eye(3) - spread
    inertia = {f"i{'xyz'[a]}{'xyz'[b]}": tensor[a, b] for a in range(3) for b in range(a, 3)}
    add(link, "inertial", {"pose": Pose(centre), "mass": mass, "inertia": inertia})


def _geometry(shape: Shape, folder: Path) -> dict[str, Any]:
    if shape.kind is Kind.PRISM:
        return {"mesh": {"uri": str(_write_mesh(shape, folder))}}
    if shape.round:
        return {"cylinder": {"radius": shape.size[0] / 2, "length": shape.size[2]}}
    return {"box": {"size": shape.size}}


def _write_mesh(shape: Shape, folder: Path) -> Path:
    """Its hull as STL, with each triangle wound anticlockwise as seen from outside."""
    hull, lines = ConvexHull(shape.vertices), ["solid hull"]
    for corners, normal in zip(shape.vertices[hull.simplices], hull.equations[:, :3], strict=True):
        outward = np.cross(corners[1] - corners[0], corners[2] - corners[0]) @ normal > 0
        vertices = [f"vertex {_numbers(corner)}" for corner in (corners if outward else corners[::-1])]
        lines += [f"facet normal {_numbers(normal)}", "outer loop", *vertices, "endloop", "endfacet"]
    path = folder / f"{shape.kind.value}-{'-'.join(f'{side * 1e6:.0f}' for side in shape.size)}.stl"
    path.write_text("\n".join([*lines, "endsolid hull\n"]), encoding="ascii")
    return path


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.9g}" for value in values)
