"""Carries out checked programs: the driver, and the phases of the arm and the gripper."""
