"""A MoveIt configuration package that the user has already."""

import os
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from robostream_bt.errors import InputError
from robostream_bt.robot import MotionError, MotionRequest
from robostream_skills.motion.moveit.configuration import configure
from robostream_skills.motion.moveit.description import describe
from worlds import PANDA

JOINT1 = "robot_description_planning.joint_limits.panda_joint1"
SPEED = "free.plan_request_params.max_velocity_scaling_factor"
TURN = MotionRequest(PANDA.home, PANDA.home + np.eye(7)[0], {}, -1.0, 0.04)
FOLDED = replace(TURN, goal=np.radians([0, 30, 0, -175, 0, 10, 45]))
LIMITS = """# As the Setup Assistant lays it out.
default_velocity_scaling_factor: 0.1
default_acceleration_scaling_factor: 0.1

joint_limits:
  panda_joint1:
    has_velocity_limits: true
    max_velocity: 1
    has_acceleration_limits: false
    max_acceleration: 0
    max_position: 1.5
  panda_joint2: {has_velocity_limits: true, max_velocity: 99.0, has_jerk_limits: false, min_position: -9}
  panda_finger_joint1: {has_velocity_limits: true, max_velocity: 0.2}
"""


def srdf(body="", prefix="panda_"):
    chain = f'<chain base_link="{prefix}link0" tip_link="{prefix}link8"/>'
    return f'<robot name="r">\n<group name="manipulator">{chain}</group>\n{body}</robot>'


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Writes a file of the package our_config, or of another in the same workspace."""
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ws"), prepend=os.pathsep)

    def write(name, text):
        (path := tmp_path / "ws/share/our_config" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    write("config/joint_limits.yaml", LIMITS)
    return write


@pytest.fixture
def configured(tmp_path):
    def read(text="package: our_config"):
        (tmp_path / "m.yaml").write_text(f"format: 1\n{text}")
        return configure(PANDA, tmp_path / "m.yaml")

    return read


def disabled(configuration):
    pairs = ElementTree.fromstring(configuration.description.srdf).findall("disable_collisions")
    return {frozenset(pair.get(end).removeprefix("panda_") for end in ("link1", "link2")) for pair in pairs}


def test_its_limits_and_default_speed_hold(package, planner_for):
    planner = planner_for("package: our_config")
    assert np.abs(planner.plan(TURN).velocities).max() == pytest.approx(0.1, rel=0.2)
    with pytest.raises(MotionError, match=r"panda_joint1 would be 0\.500 rad past its limit"):
        planner.plan(replace(TURN, goal=PANDA.home + 2 * np.eye(7)[0]))


def test_its_limits_never_raise_ours_and_its_default_speed_yields_to_a_parameter(package, configured):
    package("config/pilz_cartesian_limits.yaml", "cartesian_limits: {max_trans_vel: 0.5, max_trans_acc: 9}")
    ours, theirs = configure(PANDA).parameters, configured().parameters
    assert {name: value for name, value in theirs.items() if value != ours[name]} == {
        f"{JOINT1}.max_velocity": 1.0,
        f"{JOINT1}.max_position": 1.5,
        "robot_description_planning.cartesian_limits.max_trans_vel": 0.5,
        SPEED: 0.1,
        SPEED.replace("velocity", "acceleration"): 0.1,
    }
    assert configured(f"package: ws/share/our_config\nparameters: {{{SPEED}: 0.4}}").parameters[SPEED] == 0.4


def test_the_pairs_that_its_srdf_disables_are_not_checked(package, planner_for):
    with pytest.raises(MotionError, match="would hit itself"):
        planner_for("package: our_config").plan(FOLDED)
    links = [f"panda_{link.name}" for link in PANDA.links]
    pairs = (f'<disable_collisions link1="{one}" link2="{other}"/>' for one in links for other in links)
    package("config/panda.srdf", srdf("".join(pairs)))
    assert planner_for("package: our_config").plan(FOLDED)


def test_with_the_users_urdf_the_srdf_alone_says_which_links_are_checked(package, configured, tmp_path):
    (tmp_path / "arm.urdf").write_text(describe(PANDA).urdf)
    enabled = '<enable_collisions link1="panda_link1" link2="panda_link6"/>'
    package("srdf/arm.srdf", srdf(f'<disable_default_collisions link="panda_link1"/>{enabled}'))
    pairs = disabled(configured("package: our_config\nurdf: arm.urdf"))
    assert {"link5", "hand"} in disabled(configured())
    assert {"link5", "hand"} not in pairs
    assert {"link1", "hand"} in pairs
    assert {"link1", "link6"} not in pairs


def test_an_srdf_is_found_in_the_description_that_the_package_depends_on(package, configured):
    package("package.xml", "<package><exec_depend>our_description</exec_depend></package>")
    pair = '<disable_collisions link1="panda_link0" link2="panda_link4"/>'
    package("../our_description/robots/panda/panda.srdf", srdf(pair))
    package("../our_description/robots/fr3/fr3.srdf", srdf(prefix="fr3_"))
    assert disabled(configured()) - disabled(configure(PANDA)) == {frozenset({"link0", "link4"})}


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.srdf", srdf(prefix="fr3_"), "a.srdf:1: no group of this SRDF (manipulator) has a link or joint"),
        ("a.srdf", srdf('<disable_collisions link1="a"/>'), "a.srdf:3: expected <disable_collisions link2"),
        (
            "joint_limits.yaml",
            LIMITS.replace("panda", "fr3"),
            "limits.yaml:5: none of these joints is one of",
        ),
        (
            "joint_limits.yaml",
            LIMITS.replace("velocity: 1", "velocity: 0"),
            "limits.yaml:6: joint_limits.panda",
        ),
        (
            "joint_limits.yaml",
            LIMITS.replace("1.5", "far"),
            "limits.yaml:11: joint_limits.panda_joint1.max_po",
        ),
        ("joint_limits.yaml", LIMITS.replace("1.5", ""), "max_position has no value"),
        ("joint_limits.yaml", LIMITS.replace("1.5", "-90"), "leave panda_joint1 no room"),
        ("joint_limits.yaml", "limits: {}", "limits.yaml:1: expected 'joint_limits' or 'cartesian_limits'"),
        ("hard_joint_limits.yaml", LIMITS, "name the one to use with 'joint_limits'"),
    ],
    ids=range(9),
)
def test_a_file_that_does_not_fit_is_refused(package, configured, name, text, error):
    package(f"config/{name}", text)
    with pytest.raises(InputError, match=re.escape(error)):
        configured()


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        ("package: absent_config", "no package of the workspaces"),
        ("package: .", "has no SRDF and no joint_limits.yaml"),
        ("srdf: package://absent/a.srdf", "source the workspace that has absent"),
        ("joint_limits: absent.yaml", "absent.yaml was not found"),
        ("move_group: left arm", "expected true, false or a node's name"),
    ],
)
def test_a_name_that_leads_nowhere_is_refused_with_its_line(configured, entry, error):
    with pytest.raises(InputError, match=rf"m.yaml:2: .*{error}"):
        configured(entry)


def test_an_srdf_that_is_xacro_is_expanded_with_the_arguments(package, configured):
    top = '<robot name="r" xmlns:xacro="http://wiki.ros.org/xacro">'
    pair = '<disable_collisions link1="panda_link0" link2="panda_$(arg link)"/>'
    package("srdf/our_macro.srdf.xacro", f'{top}<xacro:macro name="pair">{pair}</xacro:macro></robot>')
    body = '<xacro:include filename="$(find our_config)/srdf/our_macro.srdf.xacro"/><xacro:pair/>'
    package("srdf/our.srdf.xacro", srdf(body).replace('<robot name="r">', top))
    assert {"link0", "link5"} in disabled(configured("package: our_config\narguments: {link: link5}"))
    with pytest.raises(InputError, match=r"give it under 'arguments' in m\.yaml"):
        configured()
