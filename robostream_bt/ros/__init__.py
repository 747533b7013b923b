"""A robot over ROS 2 as a backend, and the executive as a ROS node. Importing this package needs no ROS."""
