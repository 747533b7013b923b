"""Run directories that release 0.1.0 wrote open whole."""

import json

import httpx
import pytest
from mcap.reader import make_reader
from PIL import Image

from robostream_bt import ask, replay
from robostream_bt.inspector.web import serving
from robostream_bt.runs.explanation import explain
from robostream_bt.runs.journal import read_journal
from runs.support import fault, outcomes, records, resumed, rewrite

RUNS = ["finished", "killed", "model"]


@pytest.mark.parametrize("name", RUNS)
def test_every_record_is_read(here, name):
    lines = (here / "runs" / name / "journal.jsonl").read_text().splitlines()
    assert [record["n"] for record in read_journal(f"runs/{name}")] == list(range(len(lines)))


@pytest.mark.parametrize(
    ("name", "about", "said"),
    [
        ("finished", {"object": "red cube"}, "under the hood"),
        ("killed", {}, "The gripper was holding the blue cube."),
        ("killed", {"object": "red cube"}, "put the brown cup over the red cube"),
        ("model", {"step": 1}, "place(blue cube, on=red cube), chosen by the model, was done"),
    ],
)
def test_explain(here, name, about, said):
    assert said in "\n".join(explain(here / "runs" / name, **about).lines)


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("finished", "what is under the hood?", ["red cube"]),
        ("killed", "what was under the cup after step 1?", ["red cube"]),
        ("model", "which cube is highest?", ["blue cube"]),
        ("model", "how many cubes are there?", 2),
    ],
)
def test_ask(here, name, question, value):
    assert ask(f"runs/{name}", question).value == value


@pytest.mark.parametrize(("name", "state"), [("finished", "ended"), ("killed", "died"), ("model", "ended")])
def test_the_inspector_shows_the_tree_the_objects_and_the_frame(here, name, state):
    with (
        serving(here / "runs" / name, port=0) as url,
        httpx.Client(base_url=url.partition("#")[0], timeout=60, trust_env=False) as client,
    ):
        view = client.get("/api/view").raise_for_status().json()
        scene = view["moment"]["scene"]
        masks = client.get(f"/api/{scene['frame']}").raise_for_status().json()
        picture = client.get(f"/api/{scene['frame']}/color.png").raise_for_status()
        why = client.get("/api/why").raise_for_status().json()
    assert view["run"]["state"] == state
    assert len(view["tree"]) == len(view["moment"]["nodes"]) > 3
    assert {"red cube", "blue cube", "green tray"} < {thing["name"] for thing in scene["things"]}
    assert len(masks["outlines"]) >= 3
    assert picture.content.startswith(b"\x89PNG")
    assert view["story"]
    assert why["lines"]


@pytest.mark.parametrize("name", RUNS)
def test_export(robostream, here, name):
    for file in ("run.mcap", "run.gif"):
        robostream("export", f"runs/{name}", file, "--speed", 30)
    with (here / "run.mcap").open("rb") as stream:
        assert make_reader(stream).get_summary().statistics.message_count > 20
    with Image.open("run.gif") as film:
        assert film.n_frames > 1


def test_the_killed_run_is_resumed_to_a_judged_success(here):
    run = resumed(here / "runs" / "killed")
    assert run.report["status"] == "success", run.report["reason"]
    assert fault(run, "covers(cup, red) and in(blue, tray)") is None
    assert outcomes(run) == ["ok", "halted", "ok"]
    assert ask("runs/killed", "what is under the cup?").value == ["red cube"]


@pytest.mark.parametrize("name", ["finished", "model"])
def test_a_finished_run_gives_its_result_again(robostream, here, name):
    stored = json.loads((here / "runs" / name / "result.json").read_text())
    again = json.loads(robostream("resume", f"runs/{name}", "--json").stdout)
    assert (again["status"], again["truth"]) == ("success", stored["truth"])
    assert [step["directive"] for step in again["steps"]] == [step["directive"] for step in stored["steps"]]


@pytest.mark.parametrize("name", RUNS)
def test_a_replay_names_the_version_and_any_first_difference(robostream, name):
    outcome = robostream("replay", f"runs/{name}", "--json", status=None)
    found = json.loads(outcome.stdout)["replay"]
    assert "recorded by another version, 0.1.0" in outcome.stderr
    assert (found["other_version"], found["altered_frames"]) == ("0.1.0", [])
    assert outcome.exit_code == (0 if found["identical"] else 1)
    assert "damaged" not in outcome.output
    if found["identical"]:
        assert found["decisions"] > 30
    else:
        assert f"differs at record {found['divergence']['record']}," in outcome.stderr
        assert found["divergence"]["recorded"] != found["divergence"]["replayed"]


def test_a_decision_that_the_old_version_made_otherwise_is_found(here):
    directory = here / "runs" / "finished"
    number = records(directory, "scene")[0]["n"]
    rewrite(directory, lambda record: record["n"] == number and record["things"].pop())
    found = replay(directory)
    assert found.divergence.record <= number
    assert found.other_version == "0.1.0"


def test_a_record_in_a_form_that_is_no_longer_known_is_a_divergence(here):
    directory = here / "runs" / "finished"
    rewrite(directory, lambda record: "arm" in record and record.update(arm={"angles": []}))
    assert replay(directory).divergence.record <= records(directory, "scene")[0]["n"]
