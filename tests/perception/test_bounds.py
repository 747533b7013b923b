"""The work on a frame is bounded, and the quick filters give the right results."""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy import ndimage

from perception.scenes import names, shoot, thing
from robostream_bt.geometry import Kind
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies import body_search
from robostream_bt.perception.images import box_sum
from robostream_bt.perception.segmentation.growth import UNDECIDED, grow


def test_what_is_beyond_the_most_pieces_stays_an_obstacle(monkeypatch):
    monkeypatch.setattr(thresholds, "MOST_PIECES", 1)
    large = thing("red", size=(0.09, 0.09, 0.09), at=(0.5, -0.15))
    small = thing("blue", size=(0.05, 0.05, 0.05), at=(0.5, 0.15))
    seen = shoot(large, small).observe()
    assert [token.color for token in seen.tokens] == ["red"]
    assert np.linalg.norm(seen.occupied.centers - small.solid.center, axis=1).min() < 0.04


def test_searches_in_vain_end_and_the_objects_are_still_reported(monkeypatch):
    search = Mock(return_value=None)
    monkeypatch.setattr(body_search, "fit_body", search)
    monkeypatch.setattr(body_search, "is_doubtful", lambda parts: True)
    monkeypatch.setattr(body_search, "_MOST_SEARCHES", 3)
    cans = [thing("red", Kind.CYLINDER, at=(0.5, y)) for y in (-0.2, -0.1, 0.0, 0.1, 0.2)]
    assert names(shoot(*cans).observe()) == ["red cylinder"] * 5
    assert [any_form for (_, any_form), _ in search.call_args_list] == [True, True, False]


@pytest.mark.parametrize("shape", [(7, 9), (1, 5), (5, 1), (4, 2), (0, 3)])
def test_a_box_sum_is_a_convolution(shape):
    image = np.random.default_rng(0).integers(0, 99, shape)
    for laid_out in (image, np.asfortranarray(image)):
        assert np.array_equal(box_sum(laid_out), ndimage.convolve(image, np.ones((3, 3)), mode="constant"))


@pytest.mark.parametrize("seed", range(3))
def test_seeds_grow_up_to_the_greatest_step_between_them(seed):
    random = np.random.default_rng(seed)
    far = np.arange(40) >= random.integers(5, 35, (30, 1))
    depth = 1 + 0.02 * far + random.normal(0, 0.001, far.shape)
    seeds = np.full(far.shape, UNDECIDED)
    seeds[3, 0], seeds[20, -1] = 0, 7
    grown = grow(seeds, np.zeros((*far.shape, 3), np.uint8), depth, np.zeros_like(far))
    assert np.array_equal(grown, 7 * far)


def test_pixels_that_no_seed_reaches_are_background():
    flat = np.ones((4, 5))
    assert not grow(np.full(flat.shape, UNDECIDED), np.zeros((4, 5, 3), np.uint8), flat, flat > 0).any()
