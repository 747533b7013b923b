"""The executive and a simulated FR3 with its camera, on simulated time."""

from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare

from launch import LaunchDescription


def generate_launch_description():
    share = FindPackageShare("robostream_bt")
    arguments = {
        "scene": ("hide-and-restore", "The name of a task, or a scene file."),
        "seed": ("0", "Sets the layout, the light and the noise."),
        "real_time_factor": ("1.0", "How fast simulated time runs."),
    }
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=description)
                for name, (default, description) in arguments.items()
            ),
            IncludeLaunchDescription(
                PathJoinSubstitution([share, "launch", "executive.launch.py"]),
                launch_arguments={
                    "use_sim_time": "true",
                    "params_file": LaunchConfiguration(
                        "params_file", default=PathJoinSubstitution([share, "config", "simulator.yaml"])
                    ),
                }.items(),
            ),
            Node(
                package="robostream_bt",
                executable="simulator",
                namespace=LaunchConfiguration("namespace"),
                parameters=[
                    {"publish_clock": True, **{name: LaunchConfiguration(name) for name in arguments}}
                ],
                output="screen",
            ),
        ]
    )
