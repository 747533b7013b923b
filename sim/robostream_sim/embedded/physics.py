"""A scene and a robot as a MuJoCo model. Objects move by contact and friction alone."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, tostring

import mujoco
import numpy as np

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.robot import Robot
from robostream_bt.robot.mjcf import add_solid, new_model, numbers, placed
from robostream_sim.embedded.driven import add_driven_robot
from robostream_sim.layout import FLOOR_HEIGHT, TABLE
from robostream_sim.scene import Scene

TIMESTEP = 0.002
_DENSITY = 700.0  # kg/m³, as of wood
_ROLLING_DRAG = 2e-5  # N·m·s, without which a round object would roll or wobble for ever
_CONTACT = {"solref": "0.002 1", "solimp": "0.95 0.99 0.001", "condim": "4", "friction": "1 0.005 0.0001"}
_BACKGROUND = "2"  # the geom group that the camera draws once, not in every frame


class Physics:
    """The true state of the world, by scene name."""

    def __init__(self, scene: Scene, robot: Robot) -> None:
        self.model = mujoco.MjModel.from_xml_string(tostring(_describe(scene, robot), encoding="unicode"))
        self.data = mujoco.MjData(self.model)
        self.shapes = {item.name: item.solid.shape for item in scene.objects}
        self.bodies = {item.name: self.model.body(f"object {n}").id for n, item in enumerate(scene.objects)}
        self._names = {body: name for name, body in self.bodies.items()} | {0: "table"}

    def solid(self, name: str) -> Solid:
        body = self.bodies[name]
        return Solid(
            self.shapes[name], Pose(self.data.xpos[body].copy(), self.data.xmat[body].reshape(3, 3).copy())
        )

    def solids(self) -> dict[str, Solid]:
        return {name: self.solid(name) for name in self.bodies}

    def put(self, name: str, pose: Pose) -> None:
        """Set an object down at rest, as a hand from outside would."""
        body, quaternion = self.model.body(self.bodies[name]), np.roll(pose.quaternion, 1)
        if (mocap := body.mocapid[0]) >= 0:
            self.data.mocap_pos[mocap], self.data.mocap_quat[mocap] = pose.position, quaternion
        else:
            joint = self.data.joint(body.jntadr[0])
            joint.qpos[:], joint.qvel[:] = [*pose.position, *quaternion], 0
        mujoco.mj_kinematics(self.model, self.data)

    def push(self, name: str, velocity: tuple[float, float, float]) -> None:
        body = self.model.body(self.bodies[name])
        if body.mocapid[0] < 0:
            self.data.joint(body.jntadr[0]).qvel[:3] = velocity

    def gripped(self) -> str | None:
        """The object that two parts of the robot press on, if any."""
        touching: dict[str, set[int]] = {}
        for pair in self.model.geom_bodyid[self.data.contact.geom].tolist():
            for one, other in (pair, pair[::-1]):
                if one != 0 and one in self._names and other not in self._names:
                    touching.setdefault(self._names[one], set()).add(other)
        return next((name for name, parts in touching.items() if len(parts) > 1), None)


def _describe(scene: Scene, robot: Robot) -> Element:
    model, world = new_model()
    option = SubElement(
        model, "option", timestep=str(TIMESTEP), integrator="discrete", cone="elliptic", impratio="10"
    )
    SubElement(option, "flag", sleep="enable")  # what is at rest costs nothing until it is touched
    SubElement(SubElement(model, "default"), "geom", _CONTACT, density=str(_DENSITY))
    # A plane holds still what stands on it far more cheaply than a box does, so the table has no edge.
    SubElement(world, "geom", type="plane", size="0 0 1", group="3")
    scenery = {"group": _BACKGROUND, "contype": "0", "conaffinity": "0"}
    add_solid(model, world, TABLE, **scenery)
    SubElement(world, "geom", scenery, type="plane", size="0 0 1", pos=f"0 0 {FLOOR_HEIGHT}")
    add_driven_robot(model, world, robot)
    for number, item in enumerate(scene.objects):
        body = SubElement(world, "body", placed(item.solid.pose), name=f"object {number}")
        if item.solid.shape.kind is Kind.MARKER:
            body.set("mocap", "true")
        else:
            SubElement(body, "joint", type="free", damping=str(_ROLLING_DRAG * item.solid.shape.round))
        rgba = numbers([*np.array(item.rgb) / 255, 1])
        add_solid(model, body, item.solid.moved(Pose()), rgba=rgba)
    return model
