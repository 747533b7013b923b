"""Motion planners. They plan, and leave the moving to the arm."""
