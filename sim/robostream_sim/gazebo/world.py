"""A scene, a robot and a room as a Gazebo world. Objects move by contact and friction alone."""

from __future__ import annotations

import math
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree

import numpy as np

from robostream_bt.geometry import WALL, Kind, Pose, Shape, Solid
from robostream_bt.geometry.mass import volume
from robostream_bt.robot import Robot
from robostream_sim.drives import FINGER_STIFFNESS
from robostream_sim.gazebo import adapter, sdf
from robostream_sim.gazebo.sdf import add, add_system
from robostream_sim.layout import FLOOR_HEIGHT, INTRINSICS, TABLE
from robostream_sim.scene import Scene, SceneObject, is_paint
from robostream_sim.sensor import FLOOR_COLOR, MAX_RANGE, Room
from robostream_sim.servos import servos

TIMESTEP = 0.005  # s; at twice this, a load drifts nearly 3 mm in the fingers as it is carried
_DENSITY = 700.0  # kg/m³, as of wood
_ROLLING_DRAG = 7.5  # 1/s, at which a toppled cylinder rolls about 15 cm
_FLOOR = Solid(Shape(Kind.BOX, (8.0, 8.0, 0.2)), Pose.at((0, 0, FLOOR_HEIGHT - 0.1)))
_ARM_COLOR, _FINGER_COLOR = (230, 230, 230), (51, 51, 56)
#: DART weakens a contact by the damping of the joint behind it, so the controller damps a finger. That is
#: stable only if the finger has its drive's inertia too.
_FINGER_MASS, _FINGER_DAMPING = 0.25, 35.0  # kg, N·s/m
_FINGER_FORCE = 70.0  # N at most; the drive's set point gives the force of a grasp
_STAVES = 12  # boxes that a round wall collides as
_FEET = 3  # staves that reach the rim
_RELIEF = 0.0002  # m by which the other walls end short of it, as each that touches costs four contacts
_AMBIENT_GAIN, _DIRECT_GAIN = 1 / math.pi, 0.83  # what Ogre 2 shows of each kind of light, as measured
#: Gazebo's cameras look along x with z up.
_LENS = Pose(np.zeros(3), np.array([[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]]))


def write_world(scene: Scene, robot: Robot, room: Room, folder: Path, gui: bool = False) -> Path:
    """Write the world and its meshes into ``folder``. No text of the scene's goes into them."""
    root = Element("sdf", version="1.11")
    world = add(root, "world", name=adapter.WORLD)
    add(world, "physics", {"max_step_size": TIMESTEP, "real_time_factor": 0}, name="lockstep", type="dart")
    add_system(world, "physics")
    add_system(world, "forcetorque", "ForceTorque")
    add_system(world, "sensors", render_engine="ogre2")
    if gui:
        add_system(world, "scene-broadcaster")
    _add_light(world, room)
    _add_cell(world, room, scene.camera, folder)
    _add_robot(world, robot, folder)
    for number, item in enumerate(scene.objects):
        _add_object(world, adapter.object_name(number), item, folder)
    ElementTree(root).write(path := folder / "world.sdf", encoding="utf-8")
    return path


def collision_shapes(shape: Shape) -> list[Solid]:
    """The convex parts that a shape collides as. They are fewer than it is drawn with, and touch less."""
    if shape.pieces:
        return [
            part.moved(piece.solid.pose @ part.pose)
            for piece in shape.pieces
            for part in collision_shapes(piece.shape)
        ]
    if shape.kind not in (Kind.CUP, Kind.TRAY):
        return list(shape.parts)
    (slab, *walls), (width, _, height) = shape.parts, shape.size
    if shape.round:
        # Each stave's outer corners lie on the circle, so that the shape is nowhere wider than it looks.
        half = math.pi / _STAVES
        stave = Shape(Kind.BOX, (WALL / 2, width * math.sin(half), height))
        out = Pose.at((width / 2 * math.cos(half) - WALL / 4, 0, 0))
        walls = [Solid(stave, Pose.at((0, 0, 0), 2 * half * n) @ out) for n in range(_STAVES)]
    feet = () if shape.kind is Kind.TRAY else walls[:: _STAVES // _FEET if shape.round else 2]
    return [slab, *(_trimmed(wall, shape.kind, wall in feet) for wall in walls)]


def _trimmed(wall: Solid, kind: Kind, foot: bool) -> Solid:
    below, above = _RELIEF * (not foot), _RELIEF * (kind is Kind.CUP)
    x, y, z = wall.shape.size
    return Solid(Shape(Kind.BOX, (x, y, z - below - above)), wall.pose.shifted((0, 0, (below - above) / 2)))


def _add_light(world: Element, room: Room) -> None:
    """A level face shows its paint times the lamp's gain, and in shadow at most the ambient share of that."""
    lamp = sdf.linear(room.lamp)
    sky = lamp * min(sdf.linear(room.ambient) / _AMBIENT_GAIN, 1 / lamp.max())  # a colour ends at 1
    backdrop = [*np.divide(FLOOR_COLOR, 255), 1]
    add(world, "scene", {"ambient": [*sky, 1], "background": backdrop, "shadows": True, "grid": False})
    sun = (lamp - sky * _AMBIENT_GAIN) / room.light[2] / _DIRECT_GAIN
    light = {
        "cast_shadows": True,
        "visualize": False,
        "direction": -room.light,
        "diffuse": [*sun / sun.max(), 1],
        "specular": (0, 0, 0, 1),
        "intensity": sun.max(),
    }
    add(world, "light", light, name="lamp", type="directional")


def _add_cell(world: Element, room: Room, eye: Pose, folder: Path) -> None:
    link = add(add(world, "model", {"static": True}, name="cell"), "link", name="cell")
    sdf.add_visuals(link, [TABLE], room.table, folder)
    sdf.add_visuals(link, [_FLOOR], FLOOR_COLOR, folder)
    sdf.add_collisions(link, [TABLE, _FLOOR], folder)
    camera = {
        "horizontal_fov": 2 * math.atan(INTRINSICS.width / 2 / INTRINSICS.fx),
        "image": {"width": INTRINSICS.width, "height": INTRINSICS.height},
        "clip": {"near": 0.1, "far": 2 * MAX_RANGE},
    }
    # It renders only while someone subscribes, and then in the very next step.
    sensor = {
        "pose": eye @ _LENS,
        "update_rate": 1 / TIMESTEP,
        "topic": adapter.CAMERA,
        "camera": camera,
    }
    add(link, "sensor", sensor, name="camera", type="rgbd_camera")


def _add_robot(world: Element, robot: Robot, folder: Path) -> None:
    model = add(world, "model", name=adapter.ROBOT)
    poses = robot.link_poses(np.zeros(len(robot.arm_joints)), 0.0)
    fingers, base = [finger.child for finger in robot.fingers], robot.links[0]
    # A URDF may call a link world, or as it calls a joint. SDFormat allows neither.
    names = {link.name: f"link-{number}" for number, link in enumerate(robot.links)}
    efforts = {joint: servo.effort for joint, servo in zip(robot.arm_joints, servos(robot), strict=True)}
    for part in robot.links:
        link = add(model, "link", {"pose": poses[part.name]}, name=names[part.name])
        sdf.add_inertia(link, part.solids, max(part.mass, _FINGER_MASS if part.name in fingers else 0.01))
        sdf.add_visuals(link, part.solids, _FINGER_COLOR if part.name in fingers else _ARM_COLOR, folder)
        sdf.add_collisions(link, part.solids, folder)
    add(model, "joint", {"parent": "world", "child": names[base.name]}, name="bolted_down", type="fixed")
    for joint in robot.joints:
        element = add(
            model,
            "joint",
            {"parent": names[joint.parent], "child": names[joint.child]},
            name=joint.name,
            type=joint.kind,
        )
        if joint.kind != "fixed":
            limit = {"lower": joint.lower, "upper": joint.upper, "effort": efforts.get(joint, _FINGER_FORCE)}
            add(element, "axis", {"xyz": joint.axis, "limit": limit})
        if joint is robot.arm_joints[-1]:
            sensor = {"topic": adapter.WRIST, "force_torque": {"frame": "child"}}
            add(element, "sensor", sensor, name="wrist", type="force_torque")
    for number, joint in enumerate((*robot.arm_joints, *robot.followers)):
        wiring = {"topic": adapter.ARM, "use_actuator_msg": True, "actuator_number": number}
        add_system(model, "joint-controller", joint_name=joint.name, **wiring)
    for finger in robot.fingers:
        gains = {"p_gain": FINGER_STIFFNESS, "i_gain": 0, "d_gain": _FINGER_DAMPING}
        limits = {"cmd_max": _FINGER_FORCE, "cmd_min": -_FINGER_FORCE, "initial_position": finger.upper}
        add_system(
            model,
            "joint-position-controller",
            joint_name=finger.name,
            topic=adapter.FINGERS,
            **gains,
            **limits,
        )


def _add_object(world: Element, name: str, item: SceneObject, folder: Path) -> None:
    shape = item.solid.shape
    model = add(world, "model", {"pose": item.solid.pose, "static": shape.kind is Kind.MARKER}, name=name)
    link = add(model, "link", name="body")
    sdf.add_inertia(link, shape.parts, mass := item.mass or _DENSITY * sum(map(volume, shape.parts)))
    sdf.add_visuals(link, shape.parts, item.rgb, folder)
    if not is_paint(item.solid):
        sdf.add_collisions(link, collision_shapes(shape), folder)
    radii = [form.size[0] / 2 for form in (shape, *(piece.shape for piece in shape.pieces)) if form.round]
    if radii and shape.kind is not Kind.MARKER:
        # DART has no rolling friction. This plugin's drag on roll, pitch and yaw stands in for it.
        drag = dict.fromkeys(("kP", "mQ", "nR"), -_ROLLING_DRAG * mass * max(radii) ** 2)
        add_system(
            model, "hydrodynamics", link_name="body", disable_coriolis=True, disable_added_mass=True, **drag
        )
