"""The ``random`` suite: scenes and goals that a seed draws, and the judge of their episodes."""
