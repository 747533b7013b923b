"""The executive, for a robot and a camera whose drivers are running."""

from launch.actions import DeclareLaunchArgument
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare

from launch import LaunchDescription


def generate_launch_description():
    config = [FindPackageShare("robostream_bt"), "config"]
    arguments = {
        "namespace": ("", "The robot's namespace."),
        "params_file": (PathJoinSubstitution([*config, "executive.yaml"]), "The executive's parameters."),
        "use_sim_time": ("false", "Take the time from /clock."),
        "rviz": ("true", "Start RViz."),
    }
    namespace, time = LaunchConfiguration("namespace"), {"use_sim_time": LaunchConfiguration("use_sim_time")}
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=description)
                for name, (default, description) in arguments.items()
            ),
            Node(
                package="robostream_bt",
                executable="executive",
                namespace=namespace,
                parameters=[LaunchConfiguration("params_file"), time],
                output="screen",
                sigterm_timeout="15",  # it stops the arm and ends its run before it exits
            ),
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=namespace,
                arguments=["-d", PathJoinSubstitution([*config, "robostream.rviz"])],
                parameters=[time],
                condition=IfCondition(LaunchConfiguration("rviz")),
            ),
        ]
    )
