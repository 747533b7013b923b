"""Sliding an object over the table with closed fingers."""
