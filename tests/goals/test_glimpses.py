"""A thin thing that is partly hidden measures as a row of cubes, and need not be one."""

from dataclasses import replace

import pytest

from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals.cubes import flush_cubes
from worlds import piece, world_of


@pytest.mark.parametrize(("partial", "parts"), [(True, 0), (False, 4)])
def test_a_glimpse_of_a_handle_is_no_rival_to_the_cube_in_view(partial, parts):
    world = world_of("pink cube", piece("pink bar", shape=Shape(Kind.BOX, (0.044, 0.011, 0.011))))
    world = replace(world, things={**world.things, "#2": replace(world["#2"], partial=partial)})
    assert len(flush_cubes("held(pink cube)", world).get("#2", [])) == parts


@pytest.mark.parametrize(("partial", "parts"), [(True, 0), (False, 7)])
def test_the_edge_of_a_hidden_cube_is_no_tower_of_tiny_ones(partial, parts):
    world = world_of(piece("orange bar", shape=Shape(Kind.BOX, (0.009, 0.009, 0.063))))
    world = replace(world, things={"#1": replace(world["#1"], partial=partial)})
    assert len(flush_cubes("held(orange cube)", world).get("#1", [])) == parts
