"""Runs with a segmenter model, here a script that names by colour. tests/extras/models has real ones."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from compose.support import document, stands_on
from robostream_bt.api import GoalRequest, open_run, replay
from robostream_bt.memory import Cstg
from robostream_bt.models.chat import ModelUnavailableError, Reply
from robostream_bt.models.vision.cache import cached_embeddings
from robostream_bt.models.vision.object_list import MAX_NAMES, list_objects
from robostream_bt.models.vision.sam2 import Sam2Detector
from robostream_bt.models.vision.sam3 import Sam3Detector
from robostream_bt.models.vision.siglip import rated
from robostream_bt.models.vision.vocabulary import GENERAL
from robostream_bt.perception.outlines import Outline
from robostream_bt.robot import Cell
from worlds import PANDA

SCENE = """\
format: 1
objects:
  - {name: mug, shape: cylinder, size: [0.04, 0.04, 0.05], color: white, at: [0.45, -0.12]}
  - {name: box, shape: box, size: [0.07, 0.05, 0.03], color: red, at: [0.52, 0.1]}
"""
CALLED = {"white": "mug", "red": "cereal box"}


class Listing:
    def __init__(self, reply):
        self.reply, self.questions = reply, []

    def ask(self, question):
        self.questions.append(question)
        if isinstance(self.reply, Exception):
            raise self.reply
        return Reply(self.reply)


@pytest.fixture
def passes(monkeypatch):
    """The words of each pass of the model."""
    asked = []

    def outline(self, seen, words):
        asked.append(list(words))
        names = [CALLED[token.color] for token in seen.tokens]
        return [Outline(seen.labels == n, (name,)) for n, name in enumerate(names, 1) if name in words]

    for detector in (Sam2Detector, Sam3Detector):
        monkeypatch.setattr(detector, "outline", outline)
    return asked


@pytest.fixture
def execute(tmp_path):
    def execute(*lines, scene=SCENE, segmenter="sam2", model=None, **options):
        (tmp_path / "scene.yaml").write_text(scene)
        (tmp_path / "tree.xml").write_text(document(*lines))
        tree, records = tmp_path / "tree.xml" if lines else None, []
        with open_run(
            tree, scene=tmp_path / "scene.yaml", segmenter=segmenter, naming=False, **options
        ) as run:
            run.executive.context.model = model
            run.executive.journal.subscribe(records.append)
            run.result = run.execute()
        run.notices = [record["text"] for record in records if record["type"] == "notice"]
        return run

    return execute


def test_a_task_takes_one_pass_of_the_model_and_its_replay_none(execute, passes, tmp_path):
    run = execute(goal=GoalRequest(say="Put the mug on the cereal box"), out=tmp_path / "run")
    assert stands_on(run.report["truth"], "mug", "box")
    assert "'mug' fits white cylinder #1" in run.notices
    again = replay(tmp_path / "run")
    assert (again.divergence, again.decisions > 5, passes) == (None, True, [["mug", "cereal box"]])


def test_a_name_that_fits_nothing_is_bad_input_and_nothing_moves(execute, passes):
    result = execute(goal="on(banana, cereal box)").result
    assert (result.exit_status, result.steps) == (2, [])
    assert "nothing in view fits 'banana'" in result.reason


def test_the_names_in_a_trees_nodes_are_looked_for_at_once_and_a_later_one_at_the_next_look(execute, passes):
    run = execute(
        "<Look/><Look/>",
        '<Inverter><FindObject description="left banana" where="on(it, table)"/></Inverter>',
        '<Holds relation="on(the mug, table)"/>',
        """<Script code="wanted := 'cereal box'"/><Look/><FindObject description="{wanted}"/>""",
        '<Fallback><AlwaysSuccess/><PlaceOn object="red cube" on="plate"/></Fallback>',
    )
    assert run.result.status == "success"
    assert [set(words) for words in passes] == [
        {"banana", "mug", "plate"},
        {"banana", "mug", "plate", "cereal box"},
    ]


def test_something_that_moved_by_itself_brings_another_pass(execute, passes):
    scene = SCENE + "disturbances:\n  - {after_step: 1, move: box, to: [0.6, 0.2]}\n"
    execute('<PlaceBeside object="mug" of="cereal box" side="left_of"/><Look/><Look/>', scene=scene)
    assert len(passes) == 2


def test_names_are_in_the_checkpoint(execute, passes):
    memory, again = (
        execute('<Look/><FindObject description="mug"/>').executive.context.memory,
        Cstg(PANDA, Cell()),
    )
    again.restore(json.loads(json.dumps(memory.save())))
    assert [thing.names for thing in again.things.values()] == [t.names for t in memory.things.values()]
    assert again.world["#1"].names.fitting == ("mug",)


def test_sam3_looks_for_what_the_vlm_lists_given_goal_and_memory(execute, passes):
    model = Listing('{"objects": ["Cereal  Box"]}')
    run = execute(
        """<Look/><Holds relation="on(mug, table)"/><Script code="it := 'jar'"/><Look/>""",
        '<Inverter><FindObject description="{it}"/></Inverter>',
        segmenter="sam3",
        model=model,
    )
    assert (run.result.status, run.result.model_calls, passes[0]) == ("success", 2, ["mug", "cereal box"])
    assert '"on(mug, table)"' in model.questions[1].text
    assert '{"name": "cereal box", "state": "seen"}' in model.questions[1].text


@pytest.mark.parametrize(
    "model", [None, Listing("I see a table."), Listing(ModelUnavailableError("it timed out"))]
)
def test_without_a_list_sam3_looks_for_the_goals_own_names_and_says_so(execute, passes, model):
    run = execute(
        '<Look/><Holds relation="on(mug, table) and on(red block, table)"/>', segmenter="sam3", model=model
    )
    assert (run.result.status, passes) == ("success", [["mug"]])
    assert any("so the segmenter looks for mug" in notice for notice in run.notices)


def test_a_list_is_cleaned_and_bounded():
    given = ["Mug", "mug", 3, "", "x" * 200, "\x1b[2J", *(f"thing {n}" for n in range(50))]
    model = Listing(f"Sure: {json.dumps({'objects': given})}")
    names = list_objects(np.zeros((4, 4, 3), np.uint8), [Image.new("RGB", (4, 4))], [], model)
    assert names == ["mug", *(f"thing {n}" for n in range(MAX_NAMES - 1))]


@pytest.mark.parametrize("level", [-20.0, 5.0])
def test_a_name_holds_its_own_by_its_rank_whatever_the_level_of_the_scores(level):
    logits = dict.fromkeys(GENERAL, level - 6) | {"mug": level, "beaker": level - 1, "flask": level - 4}
    assert rated(logits, ["beaker", "flask"], 500).fitting == ("mug", "beaker")


def test_cached_embeddings_are_reused_unless_damaged_or_of_other_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def embedded(weight):
        done = []
        rows = cached_embeddings(
            "m", "abc", lambda texts: [done.append(t) or np.full(2, weight) for t in texts]
        )
        assert (rows == np.full((3, 2), weight)).all()
        return len(done)

    assert [embedded(1.0), embedded(1.0), embedded(2.0)] == [3, 1, 3]
    next(tmp_path.glob("robostream/*.npy")).write_bytes(b"\x93NUM")
    assert embedded(2.0) == 3


def test_opening_a_perceiver_tries_no_import_of_torch():
    code = """if True:
        import sys
        sys.modules.update(torch=None, transformers=None)
        from robostream_bt.cli import perceive
        from robostream_bt.executive.assembly import Settings, open_perceiver
        for name in ("geometric", "sam2", "sam3"):
            print(type(open_perceiver(Settings(segmenter=name), 0)).__name__)
    """
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["Perceiver", "OpenPerceiver", "OpenPerceiver"]


def test_without_the_models_extra_a_run_ends_with_the_remedy(execute, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = execute(goal="on(mug, cereal box)").result
    assert (result.exit_status, "[models]" in result.reason, result.steps) == (3, True, [])


def test_a_cells_fixture_may_have_a_models_name(execute, passes, tmp_path):
    (tmp_path / "cell.yaml").write_text("fixtures: [the mug]\n")
    things = execute("<Look/>", cell=str(tmp_path / "cell.yaml")).executive.context.memory.things
    assert [thing.name for thing in things.values() if thing.fixed] == ["mug"]
