"""What perception makes of a model's masks, and what it carries from one frame to the next."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from perception.scenes import moved, names, shoot, thing, tower
from robostream_bt.geometry import Kind
from robostream_bt.perception import Names, Perceiver
from robostream_bt.perception.continuity import has_news, still_masks
from robostream_bt.perception.outlines import Outline, named

BODY = thing("white", Kind.CYLINDER, (0.07, 0.07, 0.08), at=(0.5, 0.0))
HANDLE = thing("white", size=(0.024, 0.024, 0.024), at=(0.5, 0.047), yaw=0)
CUBE = thing("red", at=(0.55, -0.2))


@cache
def look(*things):
    shot = shoot(*things, flaws=("offset",))
    return shot, shot.observe()


def with_masks(shot, masks):
    return Perceiver().observe(shot.frame, shot.arm, masks=masks)


def test_a_mask_makes_one_object_of_a_body_and_its_handle():
    shot, seen = look(BODY, HANDLE)
    assert (len(seen.tokens), len(with_masks(shot, [seen.labels > 0]).tokens)) == (2, 1)


def test_a_mask_does_not_make_one_object_of_blocks():
    tray = thing("yellow", Kind.TRAY, (0.14, 0.09, 0.02), at=(0.5, 0.15))
    shot, seen = look(*tower("red", "green", "blue"), tray, thing("purple", at=(0.5, 0.15), bottom=0.003))
    assert np.array_equal(with_masks(shot, [seen.labels > 0]).labels, seen.labels)


def test_two_masks_part_what_a_segmenter_took_for_one():
    shot, seen = look(*tower("red", "green"), thing("blue", at=(0.5, 0.06)))

    class OneLump:
        def segment(self, view):
            return (seen.labels > 0).astype(np.int32)

    masks = [seen.labels == number for number in (1, 2, 3)]
    assert names(Perceiver(OneLump()).observe(shot.frame, shot.arm, masks=masks)) == names(seen)


def test_a_mask_makes_an_object_of_something_too_flat_and_pale_for_geometry():
    shot, seen = look(CUBE)
    paper = np.zeros_like(seen.labels, bool)
    paper[330:370, 340:400] = True
    assert sorted(token.pixels for token in with_masks(shot, [paper]).tokens) == [seen.tokens[0].pixels, 2400]


def test_names_go_to_the_token_that_an_outline_shows_and_to_no_other():
    _, seen = look(BODY, CUBE)
    body = 1 + [token.color for token in seen.tokens].index("white")
    outlines = [Outline(seen.labels == body, ("mug",)), Outline(seen.labels == 0, ("rug",))]
    found = {token.color: token.names.fitting for token in named(seen, outlines, ["mug", "rug"]).tokens}
    assert found == {"white": ("mug",), "red": ()}


@pytest.mark.parametrize("rows", [[[0, 0], [0, 0]], [[1, 1], [1, 1]], [[1, 0], [0, 1]], [[0, 1], [1, 0]]])
def test_an_outline_survives_the_journal(rows):
    again = Outline.from_json(json.loads(json.dumps(Outline(np.array(rows, bool), ("mug",)).to_json())))
    assert (again.mask.tolist(), again.names) == (rows, ("mug",))


def test_a_verdict_stands_while_a_new_word_is_added():
    first, later = Names(("mug",), ("mug", "jar"), 1000), Names(("jar", "vase"), ("mug", "jar", "vase"), 1100)
    assert first.revised(later).fitting == ("mug", "vase")


def test_a_much_better_view_overrules_a_verdict():
    assert Names(("lid",), (), 600).revised(Names(("pot",), (), 3000)).fitting == ("pot",)


def test_what_has_moved_is_not_carried_over_and_is_news():
    before, (shot, _) = look(BODY, CUBE)[1], look(BODY, moved(CUBE, (0, 0.08, 0)))
    still = still_masks(before, shot.frame)
    assert (len(still), has_news(with_masks(shot, still), still)) == (1, True)


def test_a_models_grouping_lasts_in_a_later_frame_without_it():
    (first, seen), (later, _) = look(BODY, HANDLE), look(BODY, HANDLE, CUBE)
    still = still_masks(with_masks(first, [seen.labels > 0]), later.frame)
    assert sorted(token.color for token in with_masks(later, still).tokens) == ["red", "white"]


def test_a_pale_flat_thing_that_was_taken_away_is_not_carried_over():
    shot, _ = look(CUBE)
    paper = np.zeros(shot.frame.depth.shape, bool)
    paper[330:370, 340:400] = True
    lighter = replace(shot.frame, color=shot.frame.color + np.uint8(12) * paper[..., None])
    before = Perceiver().observe(lighter, shot.arm, masks=[paper])
    assert (len(before.tokens), len(still_masks(before, shot.frame))) == (2, 1)
