"""From the shots of a tour to a calibration, or to the reason why they give none."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from robostream_bt.calibration.guess import guesses
from robostream_bt.calibration.hand_fit import HandFit, fit_hand
from robostream_bt.calibration.hand_views import hand_view
from robostream_bt.calibration.model_fit import ArmModel, ModelFit
from robostream_bt.calibration.shots import Shot, background_of, moving_points
from robostream_bt.cameras.steadiness import Bearings
from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from robostream_bt.perception import BlindFrame
from robostream_bt.perception.table import find_table
from robostream_bt.perception.view import clean_depth
from robostream_bt.robot import Robot

FEWEST_VIEWS = 8
#: A result is refused beyond any of these: m between two views of the hand; standard errors in m and rad.
MAX_RESIDUAL, MAX_SHIFT_DOUBT, MAX_TURN_DOUBT = 0.003, 0.002, math.radians(0.25)
#: Beyond these (a share, m and rad), the user is warned.
_DEPTH_ERROR, _TABLE_ERROR, _TABLE_TILT = 0.005, 0.005, math.radians(0.5)
_ON_MODEL = 0.6  # share of what moved that must be the arm
_FEWEST_POINTS = 200
_AIM = "aim the camera at the space above the table, from 0.5 to 1.2 m away"


class NoCalibration(RobostreamError):
    """The shots give no pose that can be trusted."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """A camera's pose, with the evidence for it.

    Attributes:
        hand: the result. The arm's model has no part in it.
        model: the registration of that model, from which it was started.
        views: how many of the ``shots`` showed the hand.
        table: the table's height (m) and its tilt (rad) by this pose, if it is seen.
    """

    intrinsics: Intrinsics
    hand: HandFit
    model: ModelFit
    views: int
    shots: int
    table: tuple[float, float] | None

    @property
    def camera_to_base(self) -> Pose:
        return self.hand.camera_to_base

    def warnings(self, table_height: float) -> Iterator[str]:
        """What a run will suffer from, though the pose is right."""
        if abs(error := self.hand.depth_error) > _DEPTH_ERROR:
            yield f"depth reads {abs(error):.1%} {'long' if error > 0 else 'short'}; recalibrate the sensor"
        if self.table is None:
            yield "the camera sees no level table, which a run needs"
            return
        height, tilt = self.table
        if abs(height - table_height) > _TABLE_ERROR:
            yield f"the table is at z = {height:.3f} m, not {table_height:g}; set the cell's table_height"
        if tilt > _TABLE_TILT:
            yield f"the table slopes by {math.degrees(tilt):.1f}°, and a run takes it for level"

    def to_json(self) -> dict[str, Any]:
        """In metres and degrees."""
        return {
            "camera_to_base": self.camera_to_base.matrix.round(9).tolist(),
            "residual": round(self.hand.residual, 5),
            "shift_doubt": round(self.hand.shift_doubt, 5),
            "turn_doubt": round(math.degrees(self.hand.turn_doubt), 3),
            "depth_error": round(self.hand.depth_error, 4),
            "model_residual": round(self.model.residual, 5),
            "views": self.views,
            "table_height": self.table and round(self.table[0], 4),
            "table_tilt": self.table and round(math.degrees(self.table[1]), 2),
        }


def solve(robot: Robot, shots: Sequence[Shot], table_height: float = 0.0) -> Calibration:
    """Raises NoCalibration. The frames' own pose is ignored, and ``table_height`` only finds the table."""
    background = background_of(shots)
    clouds = {shot: moving_points(shot.frame, background) for shot in shots}
    clouds = {shot: cloud for shot, cloud in clouds.items() if len(cloud) >= _FEWEST_POINTS}
    _expect_views("the arm", len(clouds), len(shots))
    model = _registered(robot, background, list(clouds), list(clouds.values()))
    found = (hand_view(robot, shot, cloud, model.camera_to_base) for shot, cloud in clouds.items())
    views = [view for view in found if view is not None]
    _expect_views("the hand", len(views), len(shots))
    hand = fit_hand(views, model.camera_to_base)
    _judge(hand)
    table = _table(shots[0].frame, hand.camera_to_base, table_height)
    return Calibration(background.intrinsics, hand, model, len(views), len(shots), table)


def _expect_views(what: str, count: int, shots: int) -> None:
    if count < FEWEST_VIEWS:
        raise NoCalibration(
            f"the camera saw {what} in {count} of {shots} poses, and needs {FEWEST_VIEWS}; {_AIM}"
        )


def _registered(robot: Robot, background: Frame, shots: Sequence[Shot], clouds: Sequence[Array]) -> ModelFit:
    model = ArmModel([robot.solids(shot.positions, shot.width) for shot in shots], clouds)
    corners = np.vstack([solid.vertices for solid in robot.hand(shots[0].width)])
    starts = guesses(background, clouds, [robot.tool_pose(shot.positions).apply(corners) for shot in shots])
    best = max(map(model.register, starts), key=lambda fit: fit.share, default=None)
    if best is None:
        raise NoCalibration(f"the camera shows no table; {_AIM}")
    if best.share < _ON_MODEL:
        raise NoCalibration(
            f"only {best.share:.0%} of what moved in the picture fits the arm; keep people out of the view, "
            "and check --robot and the unit of the camera's depth"
        )
    return best


def _judge(fit: HandFit) -> None:
    if fit.residual > MAX_RESIDUAL:
        raise NoCalibration(
            f"the views of the hand disagree by {fit.residual * 1000:.1f} mm (the limit is "
            f"{MAX_RESIDUAL * 1000:g}); fix the camera firmly, bring it nearer, and check its intrinsics"
        )
    if fit.shift_doubt > MAX_SHIFT_DOUBT or fit.turn_doubt > MAX_TURN_DOUBT:
        doubt = f"{fit.shift_doubt * 1000:.1f} mm and {math.degrees(fit.turn_doubt):.2f}°"
        limit = f"{MAX_SHIFT_DOUBT * 1000:g} mm and {math.degrees(MAX_TURN_DOUBT):g}°"
        raise NoCalibration(
            f"the pose is only known to {doubt} (the limit is {limit}); "
            "fix the camera firmly, let it see more of the poses, or widen the cell's workspace"
        )


def _table(frame: Frame, camera: Pose, declared: float) -> tuple[float, float] | None:
    try:
        table = find_table(replace(frame, depth=clean_depth(frame.depth), camera_to_base=camera), declared)
    except BlindFrame:
        return None
    return Bearings.of_table(camera, table.camera_pose, table.height).height, table.camera_pose.angle_to(
        camera
    )
