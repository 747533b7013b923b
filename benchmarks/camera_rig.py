"""A simulated cell whose camera can be put anywhere, and whose arm need not look like its model."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.calibration.shots import Shot
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.layout import CAMERA_POSE

PLACEMENTS = {
    "front": CAMERA_POSE,
    "side": Pose.looking((0.55, 0.75, 0.6), (0.5, 0.0, 0.1)),
    "corner, rolled": Pose.looking((1.0, -0.55, 0.5), (0.48, 0.0, 0.12)) @ Pose.at((0, 0, 0), yaw=2.8),
    "shoulder": Pose.looking((0.05, -0.5, 0.7), (0.5, 0.0, 0.1)),
    "overhead": Pose.looking((0.75, 0.05, 1.05), (0.5, 0.0, 0.1)),
}


class Rig(EmbeddedBackend):
    """The executive is told of ``robot`` and ``calibration``; the simulator has ``built`` and ``pose``."""

    def __init__(self, scene, robot, seed=0, *, built=None, pose=CAMERA_POSE, calibrated=True):
        super().__init__(scene, built or robot, seed)
        self.robot, self._seed, self.camera = robot, seed, self
        self.put_camera(pose)
        self.calibration = self._lens.capture().camera_to_base if calibrated else None

    def put_camera(self, pose):
        self.pose, self._lens = pose, RayCamera(self._physics, self._seed, self._lock, pose)

    def bump(self, shift=(0, 0, 0), turn=(0, 0, 0)):
        """Shift the camera (m) and turn it on the spot (a rotation vector in degrees), by the base's axes."""
        rotation = Rotation.from_rotvec(turn, degrees=True).as_matrix()
        self.put_camera(Pose(self.pose.position + shift, rotation @ self.pose.rotation))

    def put_arm(self, positions):
        for joint, position in zip(self.robot.arm_joints, positions, strict=True):
            self._physics.data.joint(joint.name).qpos[0] = position

    def push(self, name, shift):
        self._physics.put(name, self.truth()[name].pose.shifted(shift))

    def capture(self):
        return replace(self._lens.capture(), camera_to_base=self.calibration)


def misshapen(robot, seed):
    """Every shape but the fingers up to 15% off in size and 6 mm out of place, and a bracket on the hand."""
    random, fingers = np.random.default_rng([seed, 7]), {finger.child for finger in robot.fingers}

    def warped(solid):
        x, y, z = solid.shape.size * random.uniform(0.85, 1.15, 3)
        shape = replace(solid.shape, size=(x, x if solid.shape.round else y, z))
        return Solid(shape, solid.pose.shifted(random.uniform(-0.006, 0.006, 3)))

    bracket = Solid(Shape(Kind.CYLINDER, (0.04, 0.04, 0.09)), Pose.at((0.045, 0.02, 0.02), roll=1.2))
    links = [
        link
        if link.name in fingers
        else replace(link, solids=(*map(warped, link.solids), *[bracket] * (link.name == "hand")))
        for link in robot.links
    ]
    return replace(robot, links=tuple(links))


def shots_of(rig, postures):
    """A tour's shots without its motions: the arm is set in each posture."""
    shots = []
    for posture in postures:
        rig.put_arm(posture)
        shots.append(Shot(rig.capture(), posture, rig.gripper.state().width))
    return shots
