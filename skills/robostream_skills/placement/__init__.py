"""Where an object can be set down, and the skills that carry it there."""
