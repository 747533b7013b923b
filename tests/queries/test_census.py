"""A count says so when it may be short."""

import pytest

from robostream_bt import ask, run


def scene(folder, *objects):
    lines = (
        f"  - {{name: it{n}, shape: {shape}, size: {list(size)}, color: {color}, at: {list(at)}}}\n"
        for n, (color, shape, size, at) in enumerate(objects)
    )
    (folder / "scene.yaml").write_text("format: 1\nobjects:\n" + "".join(lines))
    return folder / "scene.yaml"


def cube(color, side, *at):
    return color, "box", (side,) * 3, at


CARTON = "yellow", "box", (0.05, 0.07, 0.13), (0.58, -0.1)


def test_a_count_is_a_least_number_while_one_more_could_be_hidden(tmp_path):
    file = scene(
        tmp_path, CARTON, cube("red", 0.025, 0.5, 0.15), ("blue", "marker", (0.06, 0.06, 0.001), (0.6, 0.1))
    )
    answer = ask(None, "How many red cubes are there?", scene=file)
    assert (answer.status, answer.value, answer.details["at_least"]) == ("unknown", None, 1)
    assert "one more could be behind" in answer.text.lower()
    assert ask(None, "How many red cubes are right of the marker?", scene=file).status == "answered"


def test_a_place_that_could_hide_only_a_smaller_one_is_mentioned(tmp_path):
    file = scene(tmp_path, ("yellow", "box", (0.04, 0.04, 0.1), (0.58, -0.1)), cube("red", 0.055, 0.5, 0.15))
    answer = ask(None, "How many red cubes are there?", scene=file)
    assert (answer.value, "A smaller one" in answer.text) == (1, True)


@pytest.mark.parametrize("question", ["How many green cubes are there?", "How many objects are there?"])
def test_a_lump_that_may_be_several_is_not_counted_as_one(tmp_path, question):
    row = (cube("green", 0.035, 0.5, 0.0355 * n) for n in range(3))
    answer = ask(None, question, scene=scene(tmp_path, *row, cube("green", 0.035, 0.45, -0.15)))
    assert (answer.status, "could be 3 cubes" in answer.text) == ("unknown", True)


def test_a_run_counts_for_sure_once_it_has_moved_what_was_in_the_way(tmp_path):
    file = scene(
        tmp_path, CARTON, cube("red", 0.025, 0.5, 0.15), ("blue", "marker", (0.09, 0.09, 0.001), (0.6, 0.2))
    )
    assert run(goal="on(yellow box, marker)", scene=file, out=tmp_path / "run").status == "success"
    assert ask(tmp_path / "run", "How many red cubes are there?", step=0).status == "unknown"
    assert ask(tmp_path / "run", "How many red cubes are there?").value == 1
