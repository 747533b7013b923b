"""The robots, URDFs and grippers that come with the package."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from robostream_bt.geometry import Solid
from robostream_bt.robot.links import Link
from robostream_bt.robot.urdf import read_urdf

FOLDER = Path(__file__).parent / "descriptions"
ROBOTS, URDFS = (
    {path.stem: path for path in sorted(FOLDER.glob(f"*.{suffix}"))} for suffix in ("yaml", "urdf")
)


def fitted_shapes(link: str) -> Iterator[tuple[Solid, ...]]:
    """Those of each shipped link of that name, whatever its prefix. They fit its maker's mesh closely."""
    return (known.solids for known in _links() if known.solids and link.endswith(known.name))


@cache
def _links() -> list[Link]:
    return [urdf.link(name) for urdf in map(read_urdf, URDFS.values()) for name in urdf.link_elements]
