"""Skills and motion planners."""
