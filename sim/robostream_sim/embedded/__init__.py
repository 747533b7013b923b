"""The embedded simulator: MuJoCo physics and a ray-cast camera, with no display or GL."""
