"""The part of the table on which the work is done."""

from __future__ import annotations

from robostream_bt.robot.cell import Cell

Area = tuple[tuple[float, float], tuple[float, float]]
#: The least and the greatest x and y, for a cell that names no workspace.
DEFAULT_AREA: Area = ((0.32, -0.30), (0.68, 0.30))


def work_area(cell: Cell) -> Area:
    return (cell.workspace.min[:2], cell.workspace.max[:2]) if cell.workspace else DEFAULT_AREA
