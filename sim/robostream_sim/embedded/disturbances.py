"""Moved to robostream_sim.disturbances."""

from robostream_sim.disturbances import Disturber as Disturber
