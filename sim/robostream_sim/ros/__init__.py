"""The embedded simulator as a ROS robot, with the topics and actions of franka_ros2 and realsense-ros."""
