import shutil

import pytest
from PIL import Image

from prompt_reader import sections_of
from prompt_server import Planner, serving
from robostream_bt import replay
from robostream_bt.consultation.demonstrations import read_demonstrations
from robostream_bt.errors import InputError
from robostream_bt.settings import Settings
from scenes import run, scene_of
from worlds import tower

SCENE, GOAL = scene_of(*tower("red cube", "green cube"), "blue cube"), "on(blue cube, red cube)"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "run"
    run(SCENE, GOAL, directory=folder)
    return folder


@pytest.fixture
def demo(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "demo")


def read(*runs, **settings):
    return read_demonstrations(Settings(planner="local", demos=tuple(map(str, runs)), **settings))


def rewrite(demo, old, new):
    journal = demo / "journal.jsonl"
    assert old in journal.read_text()
    journal.write_text(journal.read_text().replace(old, new))


@pytest.fixture(scope="module")
def shown(recorded, tmp_path_factory):
    """A run in which a model is shown a demonstration that is gone afterwards, and that run's calls."""
    folder = tmp_path_factory.mktemp("shown")
    demo = shutil.copytree(recorded, folder / "demo")
    with serving(Planner()) as url:
        settings = Settings(endpoint=url, demos=(str(demo),), steps_per_call=2)
        done = run(SCENE, f"{GOAL} then on(green cube, blue cube)", settings, directory=folder / "run")
    shutil.rmtree(demo)
    return done, [record for record in done.records if record["type"] == "model"]


def test_a_demonstration_and_the_history_have_one_form(shown):
    sections = sections_of(shown[1][-1]["prompt"])
    goal, *demonstrated = sections["Demonstration 1"]
    assert goal == {"goal": GOAL}
    assert sections["History"] == [*demonstrated[:-1], {"observation": "now"}]
    assert [next(iter(row)) for row in demonstrated[:4]] == ["observation", "step", "receipt", "observation"]


def test_the_server_finds_the_demonstration_cached_and_the_result_has_the_totals(shown):
    done, (first, second) = shown
    assert first["cached_tokens"] == 0
    assert second["cached_tokens"] > 3 * 300 + len(first["system"].split())
    totals = first["prompt_tokens"] + second["prompt_tokens"], second["cached_tokens"]
    assert (done.result.prompt_tokens, done.result.cached_tokens) == totals


def test_a_run_with_history_reuse_and_a_demonstration_replays_from_its_own_directory(shown):
    assert replay(shown[0].result.run_dir).divergence is None


@pytest.mark.parametrize(
    ("runs", "budget", "pictures"), [(1, 8, 3), (1, 2, 2), (2, 5, 5), (3, 6, 6), (2, 0, 0)]
)
def test_demonstrations_share_the_budget_of_pictures(recorded, runs, budget, pictures):
    parts = read(*[recorded] * runs, demo_images=budget)
    assert sum(isinstance(part, Image.Image) for part in parts) == pictures
    assert sum("# Demonstration" in str(part) for part in parts) == runs


def test_a_run_whose_frames_were_dropped_is_shown_in_words(demo, recorded):
    shutil.rmtree(demo / "frames")
    assert read(demo) == tuple(part for part in read(recorded) if isinstance(part, str))


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('"status":"success"', '"status":"failure"', "ended in success"),
        ('"action":{', '"other":{', r"journal.jsonl:\d+: this record lacks"),
        ('"frame":"frames/', '"frame":"../frames/', r"journal.jsonl:\d+: this record lacks"),
    ],
)
def test_a_run_that_cannot_serve_is_bad_input(demo, old, new, why):
    rewrite(demo, old, new)
    with pytest.raises(InputError, match=why):
        read(demo)


def test_a_damaged_picture_is_named_before_the_run(demo):
    for file in demo.glob("frames/*/color.png"):
        file.write_text("no picture")
    with pytest.raises(InputError, match=r"color\.png"):
        read(demo)


def test_settings_that_cannot_show_a_demonstration_are_bad_input(recorded):
    with pytest.raises(InputError, match="give 4, or 0"):
        read(recorded, recorded, demo_images=3)
    with pytest.raises(InputError, match="there is none"):
        read_demonstrations(Settings(demos=(str(recorded),)))
