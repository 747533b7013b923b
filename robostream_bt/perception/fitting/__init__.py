"""From a mask to a primitive shape at a pose."""
