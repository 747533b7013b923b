import math

import numpy as np

from pyrep.const import ObjectType, PrimitiveShape
from pyrep.errors import WrongObjectTypeError
from pyrep.world import PANDA, PASSES, WORLD, Node
from robostream_bt import geometry
from robostream_bt.geometry import Intrinsics, Kind, Pose, Solid

_FAILED = "The call failed on the V-REP side. Return value: -1"
_TURNED = Pose.at((0, 0, 0), yaw=math.pi / 2, roll=math.pi / 2).rotation


class Object:
    kind = None

    def __init__(self, name_or_handle):
        found = [n for n in WORLD.nodes if name_or_handle in (n.name, n.handle) and "removed" not in n.flags]
        if not found:
            raise RuntimeError(_FAILED)
        self._node = found[0]
        if self.kind not in (None, self._node.kind):
            raise WrongObjectTypeError(f"{name_or_handle} is a {self._node.kind.name}")

    def __eq__(self, other):
        if not isinstance(other, Object):
            raise NotImplementedError
        return self._node is other._node

    def get_handle(self):
        return self._node.handle

    def get_name(self):
        return self._node.name

    def set_name(self, name):
        self._node.name = name

    def still_exists(self):
        return "removed" not in self._node.flags

    def remove(self):
        self._flag("removed", True)

    def get_matrix(self):
        return WORLD.pose(self._node).matrix

    def set_matrix(self, matrix):
        if not isinstance(matrix, np.ndarray):
            raise ValueError("Expected Numpy 4x4 array.")
        WORLD.move(self._node, Pose.from_matrix(matrix))

    def get_position(self):
        return WORLD.pose(self._node).position.copy()

    def set_position(self, position):
        WORLD.move(self._node, Pose(np.array(position, float), WORLD.pose(self._node).rotation))

    def get_pose(self):
        return np.array(WORLD.pose(self._node).to_list())

    def get_parent(self):
        return self._node.parent and Object(self._node.parent.handle)

    def set_parent(self, parent_object, keep_in_place=True):
        node = self._node
        node.parent, node.grip = parent_object and parent_object._node, None
        if node.parent and node.parent.link == PANDA.tool:
            node.grip = WORLD.pose(node.parent).inverse() @ node.pose

    def get_objects_in_tree(self, object_type=ObjectType.ALL, exclude_base=True, first_generation_only=False):
        nodes = [n for n in WORLD.tree(self._node)[exclude_base:] if object_type in (ObjectType.ALL, n.kind)]
        return [(Shape if node.kind is ObjectType.SHAPE else Object)(node.handle) for node in nodes]

    def reset_dynamic_object(self):
        """Moving an object has already put it at rest."""

    def get_contact(self):
        return list(WORLD.contacts(self._node)) * PASSES

    def set_renderable(self, value):
        self._flag("renderable", value)

    def set_detectable(self, value):
        self._flag("detectable", value)

    def set_bullet_friction(self, friction):
        assert friction == 1, "the stand-in has one friction"

    def _flag(self, flag, value):
        self._node.flags = self._node.flags | {flag} if value else self._node.flags - {flag}
        if self._node.parts:
            WORLD.physics = None


class Dummy(Object):
    kind = ObjectType.DUMMY

    @staticmethod
    def create(size=0.01):
        return Dummy(Node(ObjectType.DUMMY, "Dummy").handle)


class Shape(Object):
    kind = ObjectType.SHAPE

    @staticmethod
    def create(type, size, mass=1.0):
        kind = {PrimitiveShape.CUBOID: Kind.BOX, PrimitiveShape.CYLINDER: Kind.CYLINDER}[type]
        part = Solid(geometry.Shape(kind, size), Pose())
        return made([part], Pose(), mass, {"dynamic", "respondable"})

    @staticmethod
    def create_mesh(vertices, indices):
        corners = np.reshape(vertices, (-1, 3))
        a, b, c = corners[np.reshape(indices, (-1, 3)).T]
        assert np.all(np.sum(np.cross(b - a, c - a) * (a - corners.mean(axis=0)), axis=1) > 0), "inside out"
        mesh = geometry.Shape(Kind.PRISM, np.ptp(corners, axis=0))
        vars(mesh)["vertices"] = corners
        return made([Solid(mesh, Pose())], Pose(corners.mean(axis=0), _TURNED), 1.0, set())

    def get_convex_decomposition(self, morph=False):
        assert morph, "the stand-in makes no copy"
        return self

    def compute_mass_and_inertia(self, density):
        self._node.mass = density * sum(math.prod(part.shape.size) / 2 for part in self._node.parts)

    def get_mass(self):
        return self._node.mass

    def set_color(self, color):
        assert max(color) <= 1
        self._node.color, WORLD.physics = tuple(color), None

    def is_dynamic(self):
        return "dynamic" in self._node.flags

    def set_dynamic(self, value):
        self._flag("dynamic", value)

    def is_respondable(self):
        return "respondable" in self._node.flags

    def set_respondable(self, value):
        self._flag("respondable", value)

    def add_force_and_torque(self, force, torque):
        WORLD.pushes[self._node] = WORLD.pushes.get(self._node, 0) + np.array(force)


def made(parts, frame, mass, flags, color=(0.8, 0.8, 0.8)):
    """A shape of ``parts``, which are posed in the world, with ``frame`` as its own."""
    own = tuple(part.moved(frame.inverse() @ part.pose) for part in parts)
    WORLD.physics = None
    return Shape(
        Node(ObjectType.SHAPE, "Shape", frame, parts=own, mass=mass, flags=flags, color=color).handle
    )


def grouped(shapes):
    nodes = [shape._node for shape in shapes]
    parts = [part.moved(node.pose @ part.pose) for node in nodes for part in node.parts]
    for shape in shapes:
        shape.remove()
    frame = Pose(np.mean([part.center for part in parts], axis=0), _TURNED)
    return made(parts, frame, sum(node.mass for node in nodes), set(), nodes[-1].color)


class VisionSensor(Object):
    """It looks along its z, with x to the left of the picture and y up."""

    kind = ObjectType.VISION_SENSOR
    NEAR, FAR = 0.01, 4.5

    def set_resolution(self, resolution):
        self._node.resolution = resolution

    def set_perspective_angle(self, angle):
        self._node.angle = angle

    def get_near_clipping_plane(self):
        return self.NEAR

    def get_far_clipping_plane(self):
        return self.FAR

    def get_intrinsic_matrix(self):
        """The angle, in degrees, spans the picture's longer side."""
        width, height = self._node.resolution
        focal = max(width, height) / 2 / math.tan(math.radians(self._node.angle) / 2)
        return np.array([[-focal, 0, width / 2], [0, -focal, height / 2], [0, 0, 1]])

    def handle_explicitly(self):
        (fx, _, cx), (_, fy, cy), _ = self.get_intrinsic_matrix()
        optical = self._node.pose @ Pose.at((0, 0, 0), yaw=math.pi)
        self._node.seen = WORLD.render(optical, Intrinsics(*self._node.resolution, -fx, -fy, cx, cy))

    def capture_rgb(self):
        return np.clip(self._node.seen[0] / 255, 0, 1)

    def capture_depth(self, in_meters=False):
        metres = np.where(self._node.seen[1] > 0, self._node.seen[1], self.FAR).clip(self.NEAR, self.FAR)
        return metres if in_meters else (metres - self.NEAR) / (self.FAR - self.NEAR)
