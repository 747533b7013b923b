"""Gazebo's end of the bridge. Its own Python runs this file, which needs nothing else of the project.

The server runs inside it and only when asked, so that a step is exact and a waiting world costs nothing.
"""

from __future__ import annotations

import ctypes
import queue
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

WORLD, ROBOT = "robostream", "robot"
ARM, FINGERS, WRIST, CAMERA = "/arm/speeds", "/fingers/position", "/wrist/force", "/camera"

_IMAGES = (f"{CAMERA}/image", f"{CAMERA}/depth_image")
_CONTACT = {
    "setErrorReductionParameter": 0.3,  # the share of an overlap that one step undoes
    "setMaxErrorReductionVelocity": 0.1,  # m/s; at DART's own 0.001, fingers sink into what they carry
    "setConstraintForceMixing": 0.01,  # softness, without which a grip's many contacts have no one solution
}
_RETRY = 0.1  # s
_Inbox = queue.SimpleQueue[bytes]


def object_name(number: int) -> str:
    return f"object{number}"


class Simulator:
    """Each public method is a request. Poses are x, y, z and an x, y, z, w quaternion."""

    def __init__(self) -> None:
        from gz import common, math, sim, transport
        from gz.msgs import actuators_pb2, double_pb2, image_pb2, wrench_pb2

        common.set_verbosity(1)
        self._math, self._sim, self._transport = math, sim, transport
        self._speeds, self._number = actuators_pb2.Actuators, double_pb2.Double
        self._image, self._wrench = image_pb2.Image, wrench_pb2.Wrench
        self._node = transport.Node()
        self._arm = self._node.advertise(ARM, self._speeds)
        self._fingers = self._node.advertise(FINGERS, self._number)
        self._forces = self._subscribe(WRIST, self._wrench)
        self._entities: Any = None
        self._time = 0.0

    def load(self, path: str, positions: dict[str, float], objects: int) -> None:
        """Start the world with its joints at ``positions``."""
        sim = self._sim

        def before_step(step: Any, entities: Any) -> None:
            self._time = step.sim_time.total_seconds()
            if self._entities is not None:
                return
            self._entities, world = entities, sim.World(sim.world_entity(entities))
            robot = sim.Model(world.model_by_name(entities, ROBOT))
            joints = {name: sim.Joint(robot.joint_by_name(entities, name)) for name in positions}
            for name, joint in joints.items():
                joint.reset_position(entities, [positions[name]])
                joint.enable_position_check(entities, True)
                joint.enable_velocity_check(entities, True)
            self._joints = list(joints.values())
            self._models = [sim.Model(world.model_by_name(entities, object_name(n))) for n in range(objects)]
            self._links = [sim.Link(model.canonical_link(entities)) for model in self._models]

        self._fixture = sim.TestFixture(path)
        self._fixture.on_pre_update(before_step)
        self._fixture.finalize()
        self._server = self._fixture.server()
        _tune_contacts()
        self._await_renderer()

    def drive(self, speeds: Sequence[float], fingers: float, steps: int) -> tuple[list[float], ...]:
        """Command the controllers and step. Gives positions, speeds, and the force in the wrist's frame."""
        self._arm.publish(self._speeds(velocity=speeds))  # within one process, delivered as it returns
        self._fingers.publish(self._number(data=fingers))
        self._run(steps)
        entities, force = self._entities, self._latest(self._forces, self._wrench).force
        return (
            [joint.position(entities)[0] for joint in self._joints],
            [joint.velocity(entities)[0] for joint in self._joints],
            [force.x, force.y, force.z],
        )

    def poses(self) -> list[list[float]]:
        poses = [link.world_pose(self._entities) for link in self._links]
        return [[p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w()] for p in poses for q in [p.rot()]]

    def put(self, number: int, pose: Sequence[float]) -> None:
        """In the next step."""
        *position, x, y, z, w = pose
        self._models[number].set_world_pose_cmd(self._entities, self._math.Pose3d(*position, w, x, y, z))

    def push(self, number: int, velocity: Sequence[float]) -> None:
        """In the next step, give it this velocity along its own axes, and no spin."""
        self._links[number].set_linear_velocity(self._entities, self._math.Vector3d(*velocity))
        self._links[number].set_angular_velocity(self._entities, self._math.Vector3d(0, 0, 0))

    def render(self) -> tuple[bytes, bytes]:
        """Step once, and give that step's RGB bytes and float32 depths."""
        inboxes = [self._subscribe(topic, self._image) for topic in _IMAGES]
        self._run(1)
        color, depth = (self._latest(inbox, self._image).data for inbox in inboxes)
        for topic in _IMAGES:
            self._node.unsubscribe(topic)
        return color, depth

    def _await_renderer(self) -> None:
        """It starts in its own time, and then needs a few steps to build its scene and the camera."""
        inbox = self._subscribe(_IMAGES[0], self._image)
        while True:
            self._run(1)
            with suppress(queue.Empty):
                inbox.get(timeout=_RETRY)
                break
        self._node.unsubscribe(_IMAGES[0])

    def _subscribe(self, topic: str, kind: Any) -> _Inbox:
        inbox: _Inbox = queue.SimpleQueue()
        options = self._transport.SubscribeOptions()
        self._node.subscribe_raw(topic, lambda data, _: inbox.put(data), kind.DESCRIPTOR.full_name, options)
        return inbox

    def _latest(self, inbox: _Inbox, kind: Any) -> Any:
        """The message of the last step, which arrives on a thread of Gazebo's."""
        while True:
            message = kind.FromString(inbox.get())
            if message.header.stamp.sec + message.header.stamp.nsec / 1e9 > self._time - 1e-6:
                return message

    def _run(self, steps: int) -> None:
        if not self._server.run(True, steps, False):
            raise RuntimeError("the server has stopped")


def _tune_contacts() -> None:
    """SDFormat has no way to these settings of DART's, so they are called by their C++ names."""
    dart = ctypes.CDLL(f"{sys.prefix}/lib/libdart.so")
    for setter, value in _CONTACT.items():
        dart[f"_ZN4dart10constraint17ContactConstraint{len(setter)}{setter}Ed"](ctypes.c_double(value))
