"""Trays and markers of nearly the table's colour. Only a camera without waves can measure them."""

from dataclasses import replace

import numpy as np
import pytest

from perception.scenes import distance, shoot, thing
from robostream_bt.geometry import WALL, Kind
from robostream_bt.perception import Perceiver

FLAT = ("dropouts", "offset")


def table_paint(seed, factor):
    """The colour that this seed's table shows, made lighter or darker."""
    shown = np.median(shoot(seed=seed, flaws=FLAT).frame.color[280:320, 300:340], axis=(0, 1))
    return tuple(int(level) for level in np.minimum(shown * factor, 255))


@pytest.mark.parametrize(
    ("seed", "factor", "height"), [(0, 1.0, 0.03), (1, 1.2, 0.013), (2, 0.85, 0.02), (3, 1.1, 0.015)]
)
def test_a_tray_of_the_tables_colour_is_one_tray(seed, factor, height):
    tray = replace(thing("grey", Kind.TRAY, (0.15, 0.12, height)), rgb=table_paint(seed, factor))
    seen, _ = shoot(tray, thing("red", bottom=WALL), seed=seed, flaws=FLAT).observe().tokens
    assert (seen.solid.shape.kind, distance(seen.solid, tray.solid) < 0.002) == (Kind.TRAY, True)
    assert seen.solid.shape.size == pytest.approx(tray.solid.shape.size, abs=0.004)


@pytest.mark.parametrize(("seed", "factor"), [(0, 0.6), (1, 0.75), (2, 1.4)])
def test_a_marker_in_a_shade_of_the_table_is_found_and_found_again(seed, factor):
    marker = replace(thing("grey", Kind.MARKER, (0.07, 0.07, 0.001)), rgb=table_paint(seed, factor))
    shot = shoot(marker, seed=seed, flaws=FLAT)
    (token,) = shot.observe().tokens
    assert (token.solid.shape.kind, distance(token.solid, marker.solid) < 0.001) == (Kind.MARKER, True)
    assert shot.observe(marker=replace(marker, rgb=token.rgb)).sightings["marker"].present > 0.9


@pytest.mark.parametrize("factor", [0.6, 0.8, 1.2])
def test_a_crisp_patch_of_light_or_shade_is_no_marker(factor):
    shot = shoot(seed=2)
    color = shot.frame.color.copy()
    color[280:320, 300:350] = np.minimum(color[280:320, 300:350] * factor, 255)
    assert Perceiver().observe(replace(shot.frame, color=color), shot.arm).tokens == ()
