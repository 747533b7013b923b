"""Runs a simulator in an environment and a process of its own, and calls the methods of its adapter."""
