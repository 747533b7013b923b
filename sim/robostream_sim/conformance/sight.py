"""Checks of the camera: what a frame holds, and where its pixels lie in the base frame."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array, Frame, Solid
from robostream_bt.robot.area import work_area
from robostream_sim.conformance.check import Breach, Check, expect, mm
from robostream_sim.conformance.known import blocks
from robostream_sim.conformance.rig import Rig

#: m by which a block may seem misplaced: a good calibration's error, with room for noise.
PLACE_TOLERANCE = 0.01
_RANGE = (0.15, 4.0)  # m from the lens, within which most of a table-top picture lies
_ON_TABLE = 0.01  # m
_TABLE_SHARE = 0.6  # of the work area that objects leave bare
_TOP_FACE = 0.008  # m of height around a block's top, which noise and calibration fill
_FEWEST = 20  # points that make a surface
_FRESH = 0.001  # s by which a stamp may be rounded
_CHANNELS = ("red", "green", "blue")


def frame(rig: Rig) -> str:
    """A frame has uint8 colour, float32 depth of the same size, and a calibration."""
    shot = rig.capture()
    lens, pose = shot.intrinsics, shot.camera_to_base
    size = (lens.height, lens.width)
    for name, image, kind, shape in (
        ("colour", shot.color, "uint8", (*size, 3)),
        ("depth", shot.depth, "float32", size),
    ):
        found = f"{name} is {image.dtype} {image.shape}"
        expect(image.dtype == kind and image.shape == shape, found, f"{kind} {shape}, as the intrinsics say")
    odd = int(np.sum(~(np.isfinite(shot.depth) & (shot.depth >= 0))))
    expect(not odd, f"{odd} depths are NaN, infinite or negative", "0 where there is no reading")
    expect(min(lens.fx, lens.fy) > 0, f"fx is {lens.fx:g} and fy {lens.fy:g}", "both positive")
    if pose is None:
        raise Breach("camera_to_base is None", "the optical frame's pose in the base frame")
    turn = pose.rotation
    expect(
        np.allclose(turn @ turn.T, np.eye(3), atol=1e-3) and np.linalg.det(turn) > 0,
        f"the camera's axes are {turn.T.round(2).tolist()}",
        "a right-handed frame: x right, y down, z forward",
    )
    return f"{lens.width} × {lens.height}"


def fresh_frame(rig: Rig) -> str:
    """capture() works from another thread, and its frame was exposed after the call."""
    rig.capture()
    rig.pass_time(0.2)
    asked = rig.backend.now()
    stamp = rig.capture().time
    given = rig.backend.now()
    measured = f"stamped {stamp - asked:+.3f} s from the call"
    return expect(asked - _FRESH <= stamp <= given + _FRESH, measured, f"from 0 to {given - asked:.3f} s")


def depth_units(rig: Rig) -> str:
    """Depth is in metres."""
    depth = rig.capture().depth
    expect(np.any(depth > 0), "no pixel has a depth", "readings in metres")
    middle = float(np.median(depth[depth > 0]))
    return expect(_RANGE[0] <= middle <= _RANGE[1], f"its median is {middle:.4g}", "0.15 to 4, in metres")


def table(rig: Rig) -> str:
    """Deprojected, the work area is a level table at the cell's height."""
    cloud, (low, high) = points(rig.capture())[0], work_area(rig.cell)
    heights = cloud[np.all((cloud[:, :2] > low) & (cloud[:, :2] < high), axis=1), 2]
    hint = "check camera_to_base, and that depth runs along the optical axis"
    expect(len(heights) >= _FEWEST, "no pixel falls in the work area", f"the table; {hint}")
    share = np.mean(np.abs(heights - rig.cell.table_height) < _ON_TABLE)
    return expect(
        share >= _TABLE_SHARE,
        f"{share:.0%} of it is at table height; its median z is {mm(float(np.median(heights)))}",
        f"{_TABLE_SHARE:.0%} within {mm(_ON_TABLE)} of z = {mm(rig.cell.table_height)}; {hint}",
    )


def deprojection(rig: Rig) -> str:
    """Each block's top is seen where it is in the base frame."""
    cloud = points(rig.capture())[0]
    worst = max(misplacement(cloud, name, rig.block(name)) for name in blocks())
    return f"within {mm(worst)}"


def colour(rig: Rig) -> str:
    """Colour is RGB, and lies over the depth."""
    cloud, colors = points(rig.capture())
    for channel, name in enumerate(_CHANNELS):
        seen = colors[_on_top(cloud, name, rig.block(name))]
        share, paint = np.mean(seen.argmax(axis=1) == channel), np.median(seen, axis=0).astype(int).tolist()
        found = f"the {name} block's top is {paint}, and {share:.0%} of it is {name}"
        expect(share >= 0.8, found, f"{name} as the strongest of R, G, B in 80% of it")
    return "red, green and blue are in their places"


def points(shot: Frame) -> tuple[Array, Array]:
    """The pixels that have a depth: their places in the base frame, and their colours."""
    if shot.camera_to_base is None:
        raise Breach("camera_to_base is None", "the optical frame's pose in the base frame")
    valid = shot.depth > 0
    return shot.camera_to_base.apply(shot.intrinsics.rays[valid] * shot.depth[valid, None]), shot.color[valid]


def misplacement(cloud: Array, name: str, block: Solid) -> float:
    """How far from its place the block's top is seen. Raises Breach beyond the tolerance."""
    top = cloud[_on_top(cloud, name, block)]
    # The middle of its outline, as the nearest side's upper edge would draw a median towards the lens.
    seen = np.append(np.percentile(top[:, :2], (3, 97), axis=0).mean(axis=0), np.median(top[:, 2]))
    error = float(np.linalg.norm(seen - (*block.center[:2], block.top)))
    found = f"the {name} block's top is seen at {seen.round(3).tolist()}, {mm(error)} from its place"
    expect(error <= PLACE_TOLERANCE, found, f"within {mm(PLACE_TOLERANCE)}")
    return error


def _on_top(cloud: Array, name: str, block: Solid) -> Array:
    near = np.linalg.norm(cloud[:, :2] - block.center[:2], axis=1) < 2 * block.radius
    chosen = near & (np.abs(cloud[:, 2] - block.top) < _TOP_FACE)
    place = np.round([*block.center[:2], block.top], 3).tolist()
    expect(chosen.sum() >= _FEWEST, f"nothing is seen near {place}", f"the {name} block's top")
    return chosen


CHECKS = (
    Check(frame),
    Check(fresh_frame),
    Check(depth_units),
    Check(table),
    Check(deprojection, scene=True),
    Check(colour, scene=True),
)
