import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import mujoco
import numpy as np


def log_error(text):
    print(f"[ERROR] [moveit]: {text}", file=sys.stderr, flush=True)


class RobotModel:
    """As RobotModelLoader::configure makes it. What the binding lacks begins with an underscore."""

    def __init__(self, parameters):
        urdf = ElementTree.fromstring(parameters["robot_description"])
        srdf = ElementTree.fromstring(parameters["robot_description_semantic"])
        joints = {joint.find("child").get("link"): joint for joint in urdf.findall("joint")}
        self._links = [link.get("name") for link in urdf.findall("link")]
        self._parents = {child: joint.find("parent").get("link") for child, joint in joints.items()}
        (self.model_frame,) = set(self._links) - joints.keys()
        self._disabled = [(pair.get("link1"), pair.get("link2")) for pair in srdf.iter("disable_collisions")]
        moving = {child: joint for child, joint in joints.items() if joint.get("type") != "fixed"}
        self._limits = {joint.get("name"): _limits(joint, parameters) for joint in moving.values()}
        self._groups = {}
        for group in srdf.iter("group"):
            above = self._ancestry(group.find("chain").get("base_link"))
            chain = [
                link for link in self._ancestry(group.find("chain").get("tip_link")) if link not in above
            ]
            self._groups[group.get("name")] = SimpleNamespace(
                active_joint_model_names=[moving[link].get("name") for link in chain if link in moving],
                _updated_links={link for link in self._links if chain[0] in self._ancestry(link)},
                _has_solver=bool(
                    parameters.typed(
                        f"robot_description_kinematics.{group.get('name')}.kinematics_solver", ""
                    )
                ),
            )
        # MuJoCo checks no two bodies that are welded, and MoveIt does: fixed joints become idle hinges.
        for child in joints.keys() - moving.keys():
            joints[child].set("type", "continuous")
        for link in urdf.findall("link"):
            link[:] = [part for part in link if part.tag == "inertial" or _has_shape(part)]
        options = {"strippath": "false", "fusestatic": "false", "boundmass": "0.001", "boundinertia": "0.001"}
        ElementTree.SubElement(ElementTree.SubElement(urdf, "mujoco"), "compiler", options)
        self._spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
        self._spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_FILTERPARENT
        self._model = self._spec.compile()
        self._data = mujoco.MjData(self._model)

    def get_joint_model_group(self, joint_model_group_name):
        return self._groups.get(joint_model_group_name)

    def _ancestry(self, link):
        return [*self._ancestry(self._parents[link]), link] if link in self._parents else [link]

    def _addresses(self, joints):
        return [self._model.joint(name).qposadr[0] for name in joints]

    def _transform(self, positions, link):
        self._data.qpos[self._addresses(positions)] = list(positions.values())
        mujoco.mj_kinematics(self._model, self._data)
        matrix, body = np.eye(4), self._data.body(link)
        matrix[:3, :3], matrix[:3, 3] = body.xmat.reshape(3, 3), body.xpos
        return matrix


def _has_shape(part):
    """RobotModel::constructLinkModel goes on without a mesh that resource_retriever does not find."""
    if part.tag != "collision" or (mesh := part.find("geometry/mesh")) is None:
        return part.tag == "collision"
    address = urlparse(mesh.get("filename"))
    if address.scheme != "file" or not Path(unquote(address.path)).is_file():
        return log_error(f"Error retrieving file [{mesh.get('filename')}]")
    mesh.set("filename", unquote(address.path))
    return True


def _limits(joint, parameters):
    """A URDF has no accelerations, and a parameter counts only with its has_..._limits."""
    prefix, limit = f"robot_description_planning.joint_limits.{joint.get('name')}", joint.find("limit")

    def rate(kind, otherwise):
        given = parameters.typed(f"{prefix}.has_{kind}_limits", False)
        return parameters.typed(f"{prefix}.max_{kind}", 0.0) if given else otherwise

    return SimpleNamespace(
        lower=parameters.typed(f"{prefix}.min_position", float(limit.get("lower"))),
        upper=parameters.typed(f"{prefix}.max_position", float(limit.get("upper"))),
        velocity=rate("velocity", float(limit.get("velocity"))),
        acceleration=rate("acceleration", np.inf),
    )
