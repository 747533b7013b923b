"""The scene graph, and the MuJoCo model that is made from it whenever its bodies change."""

import threading
from dataclasses import dataclass, field

import mujoco
import numpy as np

from pyrep.const import ObjectType
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot import load_robot
from robostream_sim.embedded import camera
from robostream_sim.embedded.driven import SERVO_LAG
from robostream_sim.embedded.physics import TIMESTEP, Physics
from robostream_sim.scene import Scene, SceneObject

PANDA = load_robot("panda")
TABLE = Pose.at((-0.2677, -0.0063, 0.752))  # MuJoCo's origin: the table's top, under the robot
MODEL_ORIGIN = Pose.at((-0.0413, 0.0063, 0.07))  # of the robot's model, in its base frame
ZEROS = np.array([0, 0, 0, -0.0698, 0, 0, 0, 0, 0])  # the URDF's angles where the model's are 0
START = np.array([0, 0.1745, 0, -0.8727, 0, 1.2217, 0.7854, 0.04, 0.04])
PASSES = 10
_PERIOD, _GAIN = 0.01, 0.19  # a joint closes a tenth of its error in each 5 ms pass


@dataclass(eq=False)
class Node:
    """``pose`` is in the world; in the frame of ``link`` instead, for a part of the robot."""

    kind: ObjectType
    name: str
    pose: Pose = field(default_factory=Pose)
    parent: "Node | None" = None
    link: str | None = None
    parts: tuple = ()
    color: tuple = (0.8, 0.8, 0.8)
    mass: float = 1.0
    flags: set = field(default_factory=set)
    grip: Pose | None = None  # in the tool's frame, while it is attached

    def __post_init__(self):
        self.handle = len(WORLD.nodes)
        WORLD.nodes.append(self)


class World:
    def __init__(self):
        self.nodes, self.physics, self.cameras, self.pushes = [], None, {}, {}
        self.base = TABLE.shifted((0, 0, -0.002))
        self.positions, self.targets, self.servos = START.copy(), START.copy(), START.copy()
        self.forces, self.controlled = np.full(9, 20.0), np.zeros(9, bool)

    def pose(self, node):
        if node.link is None:
            return node.pose
        angles = self.positions + ZEROS
        return self.base @ PANDA.link_poses(angles[:7], angles[7:].sum())[node.link] @ node.pose

    def move(self, node, pose):
        """With all that hangs from it."""
        change = pose @ self.pose(node).inverse()
        if node.link is not None:
            self.base, self.physics = change @ self.base, None
            return
        for member in self.tree(node):
            member.pose = change @ member.pose
            if self.physics and member.handle in self.physics.bodies:
                self.physics.put(member.handle, TABLE.inverse() @ member.pose)

    def tree(self, root):
        return [root, *(n for child in self.nodes if child.parent is root for n in self.tree(child))]

    def built(self):
        if self.physics is None:
            self.bodies = [node for node in self.nodes if node.parts and "removed" not in node.flags]
            self.physics, self.cameras = Physics(Scene(tuple(map(_object, self.bodies))), PANDA), {}
            model = self.physics.model
            model.body("link0").pos = (TABLE.inverse() @ self.base).position
            model.actuator_forcelimited[7:] = True
            self.physics.data.qpos[:9], self.servos = self.positions + ZEROS, self.positions.copy()
            self.handles = {model.body(node.link).id: node.handle for node in self.nodes if _is_link(node)}
            self.handles |= {body: handle for handle, body in self.physics.bodies.items()}
            mujoco.mj_forward(model, self.physics.data)
        return self.physics

    def step(self):
        physics = self.built()
        model, data = physics.model, physics.data
        model.actuator_forcerange[7:] = np.outer(self.forces[7:], (-1, 1))
        for node, force in self.pushes.items():
            data.xfrc_applied[physics.bodies[node.handle], :3] = (
                force * model.body_mass[physics.bodies[node.handle]] / node.mass
            )
        for _ in range(5):
            change = _GAIN * (self.targets - self.servos) * self.controlled
            self.servos += change
            data.ctrl[:7] = (self.servos + ZEROS + SERVO_LAG * change / _PERIOD)[:7]
            data.ctrl[7:] = np.where(self.controlled, self.targets, self.servos)[7:]
            mujoco.mj_step(model, data, round(_PERIOD / TIMESTEP))
            for node in self.bodies:
                if node.grip is not None:
                    hand = data.body(PANDA.tool)
                    physics.put(node.handle, Pose(hand.xpos, hand.xmat.reshape(3, 3)) @ node.grip)
        data.xfrc_applied[:], self.pushes = 0, {}
        self.positions = data.qpos[:9] - ZEROS
        for node in self.bodies:
            node.pose = TABLE @ physics.solid(node.handle).pose

    def contacts(self, node):
        model, data, force = self.built().model, self.physics.data, np.zeros(6)
        for index, pair in enumerate(model.geom_bodyid[data.contact.geom].tolist()):
            handles = [self.handles.get(body, 0) for body in pair]
            if node.handle in handles:
                mujoco.mj_contactForce(model, data, index, force)
                frame = data.contact.frame[index].reshape(3, 3)
                place = TABLE.apply(data.contact.pos[index])
                yield {"contact": [*place, *force[:3] @ frame, *frame[0]], "contact_handles": handles}

    def render(self, pose, intrinsics):
        """Colour from 0 to 255 and depth in metres, from an optical frame in the world."""
        physics, key = self.built(), (pose.matrix.tobytes(), intrinsics)
        camera.INTRINSICS = intrinsics
        if key not in self.cameras:
            self.cameras[key] = camera.RayCamera(physics, 0, threading.Lock(), TABLE.inverse() @ pose, ())
        self.cameras[key]._copy_world()
        return self.cameras[key].render()[:2]


def _is_link(node):
    return node.link is not None and node.kind is ObjectType.SHAPE


def _object(node):
    shape = Shape(Kind.BOX if "dynamic" in node.flags else Kind.MARKER, (1, 1, 1))
    vars(shape).update(parts=node.parts, round=any(part.shape.round for part in node.parts))
    return SceneObject(node.handle, Solid(shape, TABLE.inverse() @ node.pose), 255 * np.array(node.color))


WORLD = World()
