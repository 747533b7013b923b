"""From a view to masks."""
