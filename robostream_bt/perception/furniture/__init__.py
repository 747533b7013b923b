"""Cabinets with a drawer, and vessels under a lid."""
