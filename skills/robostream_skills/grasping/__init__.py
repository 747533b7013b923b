"""Where the gripper can take hold of an object, and the skill that picks one up."""
