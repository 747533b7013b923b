import copy
from types import SimpleNamespace

import mujoco
import numpy as np
from moveit_msgs.msg import AttachedCollisionObject, PlanningSceneWorld
from scipy.spatial.transform import Rotation
from shape_msgs.msg import SolidPrimitive
from strict_message import crossed

from moveit._octree import occupied_cells
from moveit.core.robot_model import log_error
from moveit.core.robot_state import RobotState

_OCTOMAP = "<octomap>"
_DEFAULT_WORLD = {}  # initPlanningScene evaluates the default of `world` once


def matrix_of(pose):
    turn, at, matrix = pose.orientation, pose.position, np.eye(4)
    matrix[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    matrix[:3, 3] = at.x, at.y, at.z
    return matrix


class AllowedCollisionMatrix:
    def __init__(self, pairs):
        self._pairs = set(map(frozenset, pairs))

    def set_entry(self, name1, name2, allowed):
        (self._pairs.add if allowed else self._pairs.discard)(frozenset((name1, name2)))


class PlanningScene:
    def __init__(self, robot_model, world=_DEFAULT_WORLD):
        self.robot_model, self._world = robot_model, world
        self.allowed_collision_matrix = AllowedCollisionMatrix(robot_model._disabled)
        self.current_state = RobotState(robot_model)
        self.current_state.set_to_default_values()
        self.current_state.update()
        self._checker = (None, None)

    def __copy__(self):
        twin = PlanningScene(self.robot_model, dict(self._world))
        twin.allowed_collision_matrix = AllowedCollisionMatrix(self.allowed_collision_matrix._pairs)
        twin.current_state, twin._checker = copy.copy(self.current_state), self._checker
        return twin

    def process_planning_scene_world(self, msg):
        world = crossed(msg, PlanningSceneWorld)
        bodies = [self._body(each, self.robot_model.model_frame) for each in world.collision_objects]
        self._world.pop(_OCTOMAP, None)  # processOctomapMsg, even for a message that has none
        if world.octomap.octomap.data and world.octomap.octomap.id == "OcTree":
            frame = self.current_state.get_global_link_transform(world.octomap.header.frame_id)
            cells = occupied_cells(world.octomap.octomap, frame @ matrix_of(world.octomap.origin))
            bodies.append(SimpleNamespace(name=_OCTOMAP, parts=list(cells)))
        self._world.update({body.name: body for body in bodies if body})
        return all(bodies)

    def process_attached_collision_object(self, object):
        message = crossed(object, AttachedCollisionObject)
        if message.link_name not in self.robot_model._links:
            log_error("Unable to attach a body (link not found)")  # processAttachedCollisionObjectMsg
            return False
        if body := self._body(message.object, message.link_name, message.touch_links):
            self.current_state._attached += (body,)
        return bool(body)

    def is_state_colliding(self, robot_state, joint_model_group_name, verbose=False):
        robot_state._expect_updated()
        return self._collides(robot_state._positions, robot_state._attached, joint_model_group_name)

    def _body(self, message, link, touch_links=()):
        """None for what processCollisionObjectAdd or shapesAndPosesFromCollisionObjectMessage refuses."""
        shapes = [*message.primitives, *message.meshes]
        poses = [*message.primitive_poses, *message.mesh_poses]
        if message.header.frame_id not in self.robot_model._links:
            return log_error(f"Unknown frame: {message.header.frame_id}")
        if message.id == _OCTOMAP or not shapes or len(poses) > len(shapes):
            return log_error("The ID is reserved, or the shapes are missing")
        frame, to = map(self.current_state.get_global_link_transform, (message.header.frame_id, link))
        origin = np.linalg.inv(to) @ frame @ matrix_of(message.pose)
        parts = [(shape, origin @ matrix_of(pose)) for shape, pose in zip(shapes, poses, strict=True)]
        return SimpleNamespace(name=message.id, link=link, parts=parts, touch_links=touch_links)

    def _collides(self, positions, attached, group, itself_only=False):
        bodies, allowed = [*self._world.values(), *attached], self.allowed_collision_matrix._pairs
        if self._checker[0] != (key := (*map(id, bodies), group)):
            self._checker = key, _Checker(self.robot_model, self._world.values(), attached, group), bodies
        return self._checker[1].collides(positions, allowed, itself_only)


class _Checker:
    """Which pairs count is as in collision_detection_fcl's collisionCallback."""

    def __init__(self, robot, world, attached, group):
        spec, self._touching = robot._spec.copy(), set()
        for body in world:
            _add_shapes(spec, spec.worldbody.add_body(name=body.name), body)
        for body in attached:
            carrier = spec.body(body.link).add_body(name=body.name)
            carrier.add_joint()
            _add_shapes(spec, carrier, body)
            self._touching |= {frozenset((body.name, link)) for link in body.touch_links}
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._addresses = [self._model.joint(name).qposadr[0] for name in robot._limits]
        self._names = [self._model.body(index).name for index in self._model.geom_bodyid]
        self._active = robot._groups[group]._updated_links | {body.name for body in attached}
        self._world = {body.name for body in world}

    def collides(self, positions, allowed, itself_only):
        self._data.qpos[self._addresses] = list(positions.values())
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        pairs = {frozenset((self._names[a], self._names[b])) for a, b in self._data.contact.geom.tolist()}
        pairs = pairs - allowed - self._touching
        return any(pair & self._active and not (itself_only and pair & self._world) for pair in pairs)


def _add_shapes(spec, carrier, body):
    for number, (shape, matrix) in enumerate(body.parts):
        geom = carrier.add_geom(pos=matrix[:3, 3])
        mujoco.mju_mat2Quat(geom.quat, matrix[:3, :3].ravel())
        if not isinstance(shape, SolidPrimitive):
            geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, f"{body.name} {number}"
            vertices = [value for point in shape.vertices for value in (point.x, point.y, point.z)]
            spec.add_mesh(name=geom.meshname, uservert=vertices)
        elif shape.type == SolidPrimitive.CYLINDER:
            height, radius = shape.dimensions
            geom.type, geom.size = mujoco.mjtGeom.mjGEOM_CYLINDER, [radius, height / 2, 0]
        else:
            assert shape.type == SolidPrimitive.BOX
            geom.type, geom.size = mujoco.mjtGeom.mjGEOM_BOX, np.array(shape.dimensions) / 2
