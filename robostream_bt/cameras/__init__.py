"""Real cameras, and the check that a fixed camera has stayed where it was calibrated."""
