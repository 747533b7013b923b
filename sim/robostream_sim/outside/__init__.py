"""Simulators that others wrote, each joined by an adapter: one file that imports nothing of ours."""
