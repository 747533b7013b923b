"""A move_group for a test to furnish and to stop: the real program, or a record of what it would say."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import yaml

from robostream_bt.errors import ComponentError

_SRDF = """<robot name="cell"><group name="arm"><chain base_link="{0}link0" tip_link="{0}hand"/></group>
{1}</robot>"""


class RealMoveGroup:
    """With ``on_topic``, the URDF is published, as UR's launch files have it, and is no parameter."""

    def __init__(self, folder, namespace, urdf, prefix, parameters, semantics, on_topic):
        from moveit_msgs.srv import ApplyPlanningScene
        from rclpy.qos import DurabilityPolicy, QoSProfile
        from std_msgs.msg import String

        from robostream_bt.ros.connection import Connection

        self._connection = Connection.anonymous("test", namespace)
        self._connection.start()
        node = self._connection.node
        parameters = parameters | {
            "robot_description_semantic": _SRDF.format(prefix, semantics),
            "planning_pipelines": ["ompl"],
            "ompl.planning_plugins": ["ompl_interface/OMPLPlanner"],
            "allow_trajectory_execution": False,
        }
        if on_topic:
            latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            node.create_publisher(String, "robot_description", latched).publish(String(data=urdf))
        else:
            parameters["robot_description"] = urdf
        file = folder / f"move_group{namespace.replace('/', '_')}.yaml"
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        prefixes = os.environ["AMENT_PREFIX_PATH"].split(os.pathsep)
        program = next(
            filter(Path.is_file, (Path(it, "lib/moveit_ros_move_group/move_group") for it in prefixes))
        )
        arguments = ["--ros-args", "--params-file", file, "-r", f"__ns:={namespace or '/'}"]
        with file.with_suffix(".log").open("w") as log:
            self._process = subprocess.Popen([program, *arguments], stdout=log, stderr=log)
        self._client = node.create_client(ApplyPlanningScene, "apply_planning_scene")
        if not self._client.wait_for_service(60):
            self.stop()
            raise AssertionError(file.with_suffix(".log").read_text())

    def apply(self, scene):
        scene.is_diff = scene.robot_state.is_diff = True
        request = self._client.srv_type.Request(scene=scene)
        answers = (self._client.call(request, timeout_sec=3) for _ in range(5))  # the first may be dropped
        assert next(filter(None, answers)).success

    def stop(self):
        if self._process.poll() is None:
            self._process.send_signal(2)
            self._process.wait(30)
            self._connection.close()


class RecordedMoveGroup:
    """Takes objects only in the frames in which move_group gives them: the root's, or their link's."""

    def __init__(self, folder, namespace, urdf, prefix, parameters, semantics, on_topic):
        from moveit_msgs import msg

        self.urdf, self.parameters, self.running = urdf, parameters, True
        self.scene = msg.PlanningScene()
        joints = [it for it in ElementTree.fromstring(urdf).findall("joint") if it.get("type") != "fixed"]
        self.scene.robot_state.joint_state.name = [joint.get("name") for joint in joints]
        self.scene.robot_state.joint_state.position = [0.0] * len(joints)
        srdf = ElementTree.fromstring(_SRDF.format(prefix, semantics))
        disabled = [(pair.get("link1"), pair.get("link2")) for pair in srdf.iter("disable_collisions")]
        names, pairs = sorted({name for pair in disabled for name in pair}), list(map(set, disabled))
        rows = [
            msg.AllowedCollisionEntry(enabled=[{one, other} in pairs for other in names]) for one in names
        ]
        self.scene.allowed_collision_matrix = msg.AllowedCollisionMatrix(entry_names=names, entry_values=rows)

    def apply(self, scene):
        world, state, changed = self.scene.world, self.scene.robot_state, scene.robot_state.joint_state
        for it in scene.world.collision_objects:
            kept = [other for other in world.collision_objects if other.id != it.id]
            world.collision_objects = kept if it.operation == it.REMOVE else [*kept, it]
        if scene.world.octomap.octomap.data:
            world.octomap = scene.world.octomap
        state.attached_collision_objects += scene.robot_state.attached_collision_objects
        if scene.robot_state.multi_dof_joint_state.transforms:
            state.multi_dof_joint_state = scene.robot_state.multi_dof_joint_state
        self.scene.link_padding += scene.link_padding
        for name, position in zip(changed.name, changed.position, strict=True):
            state.joint_state.position[state.joint_state.name.index(name)] = position

    def stop(self):
        self.running = False


class RecordedGraph:
    """In place of Graph, for RecordedMoveGroups by their nodes' names."""

    def __init__(self, nodes):
        self._nodes = nodes

    def move_groups(self):
        return {name for name, node in self._nodes.items() if node.running}

    def scene(self, node):
        if node not in self.move_groups():
            raise ComponentError(f"{node.removesuffix('move_group')}get_planning_scene has not answered")
        return self._nodes[node].scene

    def parameters(self, node, names):
        return {name: value for name, value in self._nodes[node].parameters.items() if name in names}

    def urdf(self, node):
        return self._nodes[node].urdf

    def close(self):
        pass
