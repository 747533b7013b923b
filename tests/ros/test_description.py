from dataclasses import replace
from xml.etree.ElementTree import tostring

import pytest

from robostream_bt.errors import InputError
from robostream_bt.robot import load_robot
from robostream_bt.robot.urdf.writer import written
from robostream_bt.ros.description import within_description

FR3, PANDA = load_robot("fr3"), load_robot("panda")


def describe(robot):
    return tostring(written(robot), encoding="unicode")


URDF = describe(FR3)


def test_each_limit_becomes_the_narrower_of_the_two():
    robot = within_description(replace(PANDA, prefix="fr3_"), URDF)
    assert (robot.lower[5], robot.upper[5], robot.max_velocity[5]) == (0.5445, 3.7525, 2.61)


def test_joints_beside_the_arm_do_not_matter():
    wheel = '<joint name="wheel" type="continuous"><parent link="base"/><child link="tyre"/></joint>'
    control = '<ros2_control><joint name="fr3_joint1"/></ros2_control></robot>'
    assert (
        within_description(FR3, URDF.replace("</robot>", wheel + control)).lower.tolist()
        == FR3.lower.tolist()
    )


@pytest.mark.parametrize(
    ("urdf", "reason"),
    [
        (describe(PANDA), "no joint fr3_joint1, only panda_joint1"),
        (URDF.replace("0.1034", "0.1234"), "fr3_hand_tcp 20 mm"),
        (URDF.replace("-0.785398163", "0.785398163"), "90°"),
        (URDF.replace("hand_tcp", "flange"), "no chain from fr3_link0 to fr3_hand_tcp"),
        (URDF.replace('lower="0.5445"', 'lower="2"'), "limits of fr3_joint6"),
        (URDF[:-20], "robot_description:1: not valid XML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_description_of_another_arm_or_hand_is_refused(urdf, reason):
    with pytest.raises(InputError, match=reason):
        within_description(FR3, urdf)
