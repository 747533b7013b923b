"""Carries out a task: its state, the driver, and the phases of the arm and the gripper."""
