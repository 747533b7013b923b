"""The scene and the limits of a move_group that is running."""

import math
import struct
import sys
import time
from array import array
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot import MotionError, MotionRequest
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.collision import Collisions
from robostream_skills.motion.moveit.description import describe
from robostream_skills.motion.moveit.move_group import MoveGroup
from worlds import PANDA

from .move_groups import RealMoveGroup, RecordedGraph, RecordedMoveGroup

#: The arm's base in the cell's frame, which is the one that move_group gives its objects in.
BASE = Pose.at((1.0, 2.0, 0.7), yaw=math.pi / 2)
ABOVE = Pose.at((0.5, 0.2, 0.15), roll=math.pi)
START = solve_ik(PANDA, ABOVE, PANDA.home)
DOWN = MotionRequest(START, ABOVE.shifted((0, 0, -0.13)), {}, 0.0, 0.02, straight=True)
ACROSS = replace(DOWN, goal=ABOVE.shifted((0, -0.45, 0)), straight=False)
UNDER = Pose.at((0.5, 0.2, 0.04))


def joined(parent, child, xyz, shape="", kind="fixed", rpy="0 0 0"):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{xyz}" rpy="{rpy}"/>'
    limit = '<axis xyz="1 0 0"/><limit lower="-1" upper="1" velocity="1" effort="1"/>'
    link = f'<link name="{child}"><collision><geometry>{shape}</geometry></collision></link>' * bool(shape)
    return f'{link}<joint name="to_{child}" type="{kind}">{ends}{limit}</joint>'


def cell(more="", kind="fixed", robot=PANDA):
    mount = joined("cell", f"{robot.prefix}link0", "1 2 0.7", kind=kind, rpy=f"0 0 {math.pi / 2}")
    return describe(robot).urdf.replace("</robot>", f'<link name="cell"/>{mount}{more}</robot>')


@pytest.fixture
def start(moveit, tmp_path, monkeypatch):
    """Starts a move_group."""
    nodes = {}
    if moveit:
        monkeypatch.setattr("robostream_skills.motion.moveit.graph._ANSWER", 5.0)
    else:
        monkeypatch.setitem(sys.modules, "rclpy", SimpleNamespace())
        monkeypatch.setattr(
            "robostream_skills.motion.moveit.motion.watch", lambda it: MoveGroup(RecordedGraph(nodes), it)
        )

    def start(urdf=None, namespace="", prefix="panda_", parameters=(), semantics="", on_topic=False):
        kind = RealMoveGroup if moveit else RecordedMoveGroup
        node = kind(tmp_path, namespace, urdf or cell(), prefix, dict(parameters), semantics, on_topic)
        return nodes.setdefault(f"{namespace}/move_group", node)

    yield start
    for node in nodes.values():
        node.stop()


def message(name, pose, form="box", size=(0.05, 0.05, 0.05), frame="cell"):
    """A CollisionObject. In the cell's frame, ``pose`` is given from the arm's base."""
    from moveit_msgs.msg import CollisionObject
    from shape_msgs.msg import Plane, SolidPrimitive

    from robostream_skills.motion.moveit.messages import collision_object, stamped
    from robostream_skills.motion.moveit.surroundings import Surface

    if form == "mesh":
        from trimesh.creation import box

        it = collision_object(name, [Surface(box(size).vertices, box(size).faces)], frame)
    elif form == "plane":
        it = CollisionObject(id=name, planes=[Plane(coef=list(size))], plane_poses=[stamped(Pose(), "").pose])
    else:
        shape = SolidPrimitive(type=getattr(SolidPrimitive, form.upper()), dimensions=list(size))
        it = CollisionObject(id=name, primitives=[shape], primitive_poses=[stamped(Pose(), "").pose])
    it.header.frame_id, it.pose = frame, stamped(BASE @ pose if frame == "cell" else pose, frame).pose
    return it


def scene(*objects, **fields):
    from moveit_msgs.msg import PlanningScene, PlanningSceneWorld

    return PlanningScene(world=PlanningSceneWorld(collision_objects=list(objects)), **fields)


def removal(name):
    from moveit_msgs.msg import CollisionObject

    return scene(CollisionObject(id=name, operation=CollisionObject.REMOVE))


def octomap(points, side=0.02):
    """A scene with the cells of these points occupied. They are given from the arm's base."""
    from robostream_skills.motion.moveit.messages import stamped

    def encoded(keys, level):
        children = (keys >> level & 1) @ (1, 2, 4) if level >= 0 else np.array([])
        present = sorted(set(children.tolist()))
        below = b"".join(encoded(keys[children == child], level - 1) for child in present)
        return struct.pack("<fB", 2.0, sum(1 << child for child in present)) + below

    origin, it = Pose.at((0.3, 0.1, 0.5), yaw=math.pi), scene()
    keys = np.floor(origin.local(BASE.apply(np.array(points))) / side).astype(int) + 2**15
    cells = it.world.octomap
    cells.header.frame_id, cells.origin = "cell", stamped(origin, "").pose
    cells.octomap.id, cells.octomap.resolution, cells.octomap.data = (
        "OcTree",
        side,
        array("b", encoded(keys, 15)),
    )
    return it


def test_each_kind_of_object_is_in_the_way_from_when_it_is_added_until_it_is_removed(start, planner_for):
    move_group, planner = start(on_topic=True), planner_for(move_group=None)
    forms = {
        "box": (0.05, 0.05, 0.05),
        "sphere": (0.03,),
        "cylinder": (0.05, 0.02),
        "cone": (0.08, 0.04),
        "mesh": (0.05, 0.05, 0.05),
        "plane": (0.0, 2.0, 0.0, -0.01),
    }
    for form, size in forms.items():
        move_group.apply(scene(message(form, UNDER, form, size)))
        with pytest.raises(MotionError, match=f"the arm would hit '{form}' of /move_group"):
            planner.plan(DOWN)
        move_group.apply(removal(form))
    assert planner.plan(DOWN).duration > 0


@pytest.mark.parametrize("form", ["box", "mesh"])
def test_a_free_motion_keeps_its_distance_from_an_object(start, planner_for, form):
    wall = Solid(Shape(Kind.BOX, (0.3, 0.02, 0.2)), Pose.at((0.5, -0.02, 0.1)))
    start().apply(scene(message("wall", wall.pose, form, wall.shape.size)))
    path = planner_for(move_group=None).plan(ACROSS).positions
    assert min(map(Collisions(PANDA, replace(ACROSS, obstacles={"wall": wall})).clearance, path)) > 0.006


def test_a_load_is_set_down_on_a_table_that_the_scene_has_too(start, planner_for):
    start().apply(scene(message("bench", Pose.at((0.3, 0, -0.045)), size=(2.0, 2.0, 0.1))))
    held = Solid(Shape(Kind.BOX, (0.02, 0.02, 0.04)), Pose())
    assert planner_for(move_group=None).plan(replace(DOWN, held=held, touching=frozenset({"table"})))


def test_the_plate_that_the_arm_is_bolted_to_is_not_in_its_way(start, planner_for):
    start().apply(scene(message("plate", Pose(), size=(0.3, 0.3, 0.06))))
    planner = planner_for(move_group=None)
    assert planner.plan(DOWN)
    assert planner.plan(ACROSS)


def test_on_a_mobile_base_the_scene_is_in_the_frame_of_the_virtual_joint(start, planner_for):
    from geometry_msgs.msg import Transform, Vector3

    it, box = scene(), message("box", BASE @ UNDER, frame="map")
    box.pose.position.x += 3.0
    it.world.collision_objects, place = [box], it.robot_state.multi_dof_joint_state
    place.header.frame_id, place.joint_names = "map", ["drive"]
    place.transforms = [Transform(translation=Vector3(x=3.0))]
    start(semantics='<virtual_joint name="drive" type="planar" parent_frame="map" child_link="cell"/>').apply(
        it
    )
    with pytest.raises(MotionError, match="would hit 'box'"):
        planner_for(move_group=None).plan(DOWN)


def test_the_scenes_padding_is_kept(start, planner_for):
    from moveit_msgs.msg import LinkPadding

    move_group, planner = start(), planner_for(move_group=None)
    move_group.apply(scene(message("post", UNDER.shifted((0.09, 0, 0)))))
    planner.plan(DOWN)
    move_group.apply(scene(link_padding=[LinkPadding(link_name="panda_hand", padding=0.06)]))
    with pytest.raises(MotionError, match="would hit 'post'"):
        planner.plan(DOWN)


def test_the_octomap_is_in_the_way_but_not_where_it_shows_the_table_or_a_known_object(start, planner_for):
    cube = Solid(Shape(Kind.BOX, (0.04, 0.04, 0.06)), Pose.at((0.5, 0.2, 0.03)))
    table = [(0.5 + x, 0.2 + y, 0.001) for x, y in product((-0.02, 0, 0.02), repeat=2)]
    move_group, planner = start(), planner_for(move_group=None)
    move_group.apply(octomap([*table, *cube.vertices, (0.5, 0.2, 0.06)]))
    with pytest.raises(MotionError, match="would hit something in move_group's octomap"):
        planner.plan(DOWN)
    assert planner.plan(replace(DOWN, obstacles={"cube": cube}, touching=frozenset({"cube"})))
    assert planner_for("ignore: [<octomap>]", move_group=None).plan(DOWN)


def test_the_urdfs_furniture_is_where_the_arms_rail_puts_it(start, planner_for):
    post = joined("cell", "post", "0.8 2.7 0.74", '<cylinder radius="0.02" length="0.08"/>')
    move_group, planner = start(cell(post, kind="prismatic")), planner_for(move_group=None)
    planner.plan(DOWN)
    moved = scene()
    moved.robot_state.joint_state.name, moved.robot_state.joint_state.position = ["to_panda_link0"], [0.2]
    move_group.apply(moved)
    with pytest.raises(MotionError, match="the arm would hit 'post' of /move_group"):
        planner.plan(DOWN)


@pytest.mark.parametrize("attached", [False, True])
def test_what_is_fixed_to_the_hand_moves_with_it(start, planner_for, attached):
    from moveit_msgs.msg import AttachedCollisionObject

    if attached:
        it, body = (
            scene(),
            message("camera", Pose.at((0.06, 0, 0.05)), size=(0.03, 0.03, 0.2), frame="panda_hand"),
        )
        it.robot_state.attached_collision_objects = [
            AttachedCollisionObject(link_name="panda_hand", object=body)
        ]
        start().apply(it)
    else:
        start(cell(joined("panda_hand", "camera", "0.06 0 0.05", '<box size="0.03 0.03 0.2"/>')))
    planner = planner_for(move_group=None)
    planner.plan(replace(DOWN, goal=ABOVE.shifted((0, 0, -0.1))))
    with pytest.raises(MotionError, match=r"^the arm would hit the table"):
        planner.plan(DOWN)


def test_a_link_that_the_srdf_lets_the_arm_touch_is_no_obstacle(start, planner_for):
    sleeves = [
        joined("panda_link0", name, "0 0 0.2", '<box size="0.3 0.3 0.02"/>') for name in ("cable", "shelf")
    ]
    start(
        cell("".join(sleeves)),
        semantics="".join(f'<disable_collisions link1="cable" link2="panda_link{n}"/>' for n in (1, 2)),
    )
    with pytest.raises(MotionError, match="would hit 'shelf'"):
        planner_for(move_group=None).plan(DOWN)
    assert planner_for("ignore: ['sh*']", move_group=None).plan(DOWN)


def test_a_mesh_of_its_urdf_that_is_not_on_this_computer_is_an_error(start, planner_for):
    start(cell(joined("cell", "fence", "0 0 0", '<mesh filename="package://our_cell/fence.stl"/>')))
    with pytest.raises(
        InputError, match=r"of /move_group:1: the mesh package://our_cell/fence.stl .*'ignore'"
    ):
        planner_for(move_group=None)


def test_its_limits_hold_even_if_it_starts_after_the_run(start, planner_for):
    planner, turn = planner_for(move_group=None), replace(ACROSS, goal=START - np.eye(7)[0])
    assert np.abs(planner.plan(turn).velocities[:, 0]).max() > 0.2
    limit = "robot_description_planning.joint_limits.panda_joint1"
    start(parameters={f"{limit}.has_velocity_limits": True, f"{limit}.max_velocity": 0.5}).apply(scene())
    deadline = time.monotonic() + 20  # for DDS to tell of it
    while np.abs(planner.plan(turn).velocities[:, 0]).max() != pytest.approx(0.1, rel=0.2):
        assert time.monotonic() < deadline


def test_one_that_stops_answering_is_an_error_and_no_empty_scene(start, planner_for):
    move_group, planner = start(), planner_for(move_group=None)
    move_group.stop()
    with pytest.raises(
        ComponentError, match="obstacles are not known, as /get_planning_scene has not answered"
    ):
        planner.plan(DOWN)


def test_of_several_the_one_with_this_arms_joints_is_read_or_else_the_one_named(start, planner_for):
    start(cell(robot=replace(PANDA, prefix="other_")), "", "other_").apply(scene(message("far", UNDER)))
    with pytest.raises(ComponentError, match="no move_group is running for the joints panda_joint1 to"):
        planner_for(move_group=True)
    with pytest.raises(InputError, match="the robot of /move_group lacks the joints"):
        planner_for("move_group: move_group", move_group=None)
    start(namespace="/left").apply(scene(message("near", UNDER)))
    with pytest.raises(MotionError, match="'near' of /left/move_group"):
        planner_for(move_group=None).plan(DOWN)
    start(namespace="/cell/right")
    with pytest.raises(InputError, match="/cell/right/move_group and /left/move_group both have"):
        planner_for(move_group=None)
    assert planner_for("move_group: /cell/right/move_group", move_group=None).plan(DOWN)


def test_a_run_that_is_not_on_ros_reads_none_unless_it_is_told_to(start, planner_for, monkeypatch):
    start().apply(scene(message("box", UNDER)))
    with pytest.raises(MotionError, match="would hit 'box'"):
        planner_for("move_group: true", move_group=None).plan(DOWN)
    assert planner_for("move_group: false", move_group=None).plan(DOWN)
    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "rclpy")
        assert planner_for(move_group=None).plan(DOWN)
