"""Skills for parts that slide: drawers and buttons."""
