"""Gazebo as a backend: DART physics and the Ogre 2 renderer, in a server process of the run's own."""
