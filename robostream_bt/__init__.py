"""A behavior-tree task executive for robot arms that remembers the scene."""
