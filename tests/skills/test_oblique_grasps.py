"""Beside a wall that the palm cannot pass, a small box is gripped askew."""

import math

from robostream_bt.geometry import Kind, Shape
from robostream_skills.grasping.free_grasps import free_grasps, possible_grasps
from worlds import id_of, piece, world_of

BIN = Shape(Kind.TRAY, (0.34, 0.34, 0.09))


def grasps_of(name, y, shape=None, x=0.5, bin=BIN):
    crate = piece("brown tray", at=(0.5, 0.0), shape=bin)
    world = world_of(crate, piece(name, on="brown tray", at=(x, y), shape=shape, yaw=45))
    return list(free_grasps(world, world[id_of(world, name)]))


def test_a_cube_with_room_is_gripped_square():
    grasps = grasps_of("red cube", 0.0)
    assert grasps
    assert all(grasp.doubt == 0 and math.isclose(grasp.width, 0.04) for grasp in grasps)


def test_a_cube_beside_a_wall_is_gripped_askew_and_may_turn_square_in_the_fingers():
    grasps = grasps_of("red cube", 0.095)
    assert grasps
    assert all(grasp.width > 0.045 and math.isclose(grasp.width - grasp.doubt, 0.04) for grasp in grasps)


def test_in_a_corner_the_hand_is_rolled_to_lift_its_palm_over_a_wall():
    grasps = grasps_of("red cube", 0.095, x=0.59, bin=Shape(Kind.TRAY, (0.34, 0.34, 0.08)))
    assert grasps
    assert all(grasp.tilted for grasp in grasps)


def test_a_bar_that_would_swing_round_is_not():
    assert not grasps_of("red bar", 0.095, Shape(Kind.BOX, (0.1, 0.03, 0.04)))


def test_nor_is_a_cube_that_would_flick_a_loose_neighbour_away_as_it_turned():
    crate, die = piece("brown tray", at=(0.5, 0.0), shape=BIN), Shape(Kind.BOX, (0.008,) * 3)
    cube = piece("red cube", on="brown tray", at=(0.5, 0.095), yaw=45)
    world = world_of(crate, cube, piece("white cube", on="brown tray", at=(0.517, 0.078), shape=die, yaw=45))
    assert not any(grasp.doubt for grasp in possible_grasps(world, world["#2"]))
