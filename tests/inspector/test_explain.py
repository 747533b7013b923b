import json
from contextlib import closing
from itertools import takewhile

import pytest
from typer.testing import CliRunner

from robostream_bt import api
from robostream_bt.cli.app import build_app
from robostream_bt.errors import InputError
from robostream_bt.runs.explanation import explain
from robostream_bt.runs.journal import Journal, read_journal


def carrying(records):
    """The journal of a process that was killed with its first object in the air."""
    gripped = next(record["n"] for record in records if record["type"] == "hand")
    return records[: gripped + 15]


def chain(explanation):
    return [(link["name"], link["kind"], link["source"]) for link in explanation.chain]


def test_a_refusal_is_traced_to_the_users_node_the_precondition_and_the_step_that_broke_it(recorded):
    found = explain(recorded("slid"))
    assert (found.status, found.node, found.precondition) == ("failure", "task/job/PlaceOn", "known")
    assert (found.cause["name"], found.cause["step"]["number"]) == ("brown cup", 1)
    assert "tree.xml:4" in str(found)
    assert "Step 1, cover(red cube, with=brown cup), chosen by the tree, put the brown cup over" in str(found)


def test_a_cube_is_followed_under_its_cup_and_along_with_it(recorded):
    found = explain(recorded("slid"), "red cube")
    assert chain(found) == [
        ("red cube", "appeared", "initial scene"),
        ("brown cup", "moved as planned", "step"),
        ("brown cup", "moved unexpectedly", "outside"),
        ("red cube", "moved unexpectedly", "outside"),
    ]
    assert found.cause["name"] == "brown cup"
    assert found.objects[0]["position"][:2] == pytest.approx([0.6, 0.0], abs=0.01)
    assert "under the brown cup" in found.lines[0]
    assert "remembered, not seen" in found.lines[0]


def test_an_object_can_be_asked_about_as_it_was_after_a_step(recorded):
    start, covered = (explain(recorded("slid"), "red cube", step).objects[0] for step in (0, 1))
    assert (start["presence"], covered["presence"]) == ("seen", "hidden")
    assert covered["position"][:2] == pytest.approx([0.5, 0.15], abs=0.01)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("The RED  block", ["red cube"]),
        ("where is red_cube?", ["red cube"]),
        ("cup", ["brown cup"]),
        ("brown cylinder", ["brown cup"]),
        ("wedge", ["yellow prism"]),
        ("#1", ["yellow prism"]),
        ("left cube", ["blue cube"]),
        ("cube", ["blue cube", "red cube"]),
    ],
)
def test_objects_are_named_as_in_goals(recorded, words, names):
    assert [each["name"] for each in explain(recorded("slid"), words).objects] == names


@pytest.mark.parametrize("words", ["green cube", "banana", "#9", ""])
def test_an_unknown_name_lists_what_is_there(recorded, words):
    with pytest.raises(InputError, match="there is: yellow prism, blue cube, brown cup, red cube"):
        explain(recorded("slid"), words)


@pytest.mark.parametrize("step", [-1, 0, 2])
def test_a_step_that_was_not_taken_is_bad_input(recorded, step):
    with pytest.raises(InputError, match="its steps are 1 to 1"):
        explain(recorded("slid"), step=step)


def test_a_condition_is_traced_to_the_event_that_ended_its_relation(recorded):
    found = explain(recorded("toppled"))
    assert (found.node, found.cause["name"], found.cause["source"]) == (
        "task/job/Holds",
        "red cube",
        "outside",
    )
    assert "the red cube was still on the blue cube" in str(found)


def test_a_lost_plan_is_traced_to_what_changed_since_the_last_one(recorded):
    found = explain(recorded("taken"))
    assert (found.node.endswith("/FindPlan"), found.status) == (True, "failure")
    assert [found.cause[key] for key in ("name", "kind", "source")] == ["blue cube", "disappeared", "outside"]


def test_an_impossible_goal_blames_no_event(recorded):
    found = explain(recorded("impossible"))
    assert (found.precondition, found.cause, found.chain) == ("stable", None, [])
    assert "No event is to blame" in str(found)


def test_a_misfit_is_not_blamed_on_the_steps_before_it(recorded):
    found = explain(recorded("too wide"))
    assert (found.precondition, found.cause, found.chain) == ("fits", None, [])


def test_a_step_that_never_held_an_object_is_not_blamed_for_its_move(recorded):
    found = explain(recorded("missed"))
    assert (found.step["outcome"], found.cause) == ("missed", None)
    assert chain(found) == [("red cube", "moved unexpectedly", "unknown")]


@pytest.mark.parametrize("metres", [0.03, 0.5])
def test_a_knock_is_the_steps_however_far_the_object_went(edited, metres):
    def knock(records):
        scene = [record for record in records if record["type"] == "scene"][-1]
        scene["things"][0]["pose"][0] += metres
        event = {"kind": "collided", "subject": "#1", "source": "action 1"}
        return [*records, records[-1] | {"type": "event", "event": event}]

    assert explain(edited("missed", knock), "#1").cause["source"] == "step"


def test_a_success_tells_of_its_setbacks(recorded):
    found = explain(recorded("dropped"))
    assert (found.status, found.node, found.cause) == ("success", None, None)
    assert "Step 1, place(red cube, on=blue cube), chosen by search, lost its grip" in str(found)


def test_a_step_names_its_checks_and_the_node_that_noticed_its_failure(recorded):
    found = explain(recorded("dropped"), step=1)
    assert found.node.endswith("/GripHolds")
    assert "'collision-free motion'" in found.lines[0]
    assert chain(found) == [("red cube", "moved unexpectedly", "step")]


def test_a_killed_run_says_what_was_under_way_and_what_the_gripper_held(edited):
    run = edited("slid", carrying)
    found = explain(run)
    assert (found.status, found.cause, found.node.endswith("/RunSkill")) == ("unfinished", None, True)
    assert "The gripper was holding the brown cup." in found.lines
    assert found.lines[-1] == f"To carry on: robostream resume {run}"
    assert explain(run, "cup").objects[0]["presence"] == "held"


def test_a_run_that_a_process_drives_is_still_going(edited):
    run = edited("slid", carrying)
    with closing(Journal(run, reopen=True)):
        found = explain(run)
    assert (found.status, "resume" in str(found).replace(str(run), "")) == ("running", False)


def test_a_halted_run_and_its_resumption(scene_file, tmp_path):
    with api.open_run(goal="on(red cube, blue cube)", scene=scene_file(), out=tmp_path) as run:
        run.executive.journal.subscribe(lambda record: record["type"] == "hand" and run.executive.halt())
        run.execute()
    halted = explain(tmp_path)
    assert (halted.status, halted.node.endswith("/RunSkill")) == ("halted", True)
    assert "A halt was asked for" in str(halted)
    api.resume(tmp_path)
    resumed = explain(tmp_path)
    assert (resumed.status, "resumed once" in resumed.lines[0]) == ("success", True)
    assert explain(tmp_path, "red cube").cause["step"]["outcome"] == "ok"


def test_a_journal_that_ends_anywhere_can_be_explained(recorded, tmp_path):
    records = [r for r in read_journal(recorded("slid")) if r["type"] not in ("inbox", "board", "node")]
    for count in range(1, len(records)):
        (tmp_path / "journal.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records[:count]))
        assert explain(tmp_path).status == "unfinished"
        if any(record["type"] == "scene" for record in records[:count]):
            assert explain(tmp_path, "red").objects[0]["name"] == "red cube"


def test_an_object_that_was_part_of_another_at_the_look_before_can_be_explained(edited):
    def unknown_at_first(records):
        scene = next(record for record in records if record["type"] == "scene")
        (red,) = [thing for thing in scene["things"] if thing["name"] == "red cube"]
        scene["things"].remove(red)
        return [
            r for r in records if r["type"] != "event" or not r["event"]["text"].startswith("red cube app")
        ]

    assert chain(explain(edited("missed", unknown_at_first), "red cube"))[-1][1] == "moved unexpectedly"


def test_a_damaged_record_is_named_by_its_line(edited):
    def damage(records):
        kept = list(takewhile(lambda record: record["type"] != "scene", records))
        return [*kept, records[len(kept)] | {"things": 7}]

    run = edited("slid", damage)
    with pytest.raises(InputError, match="this 'scene' record") as caught:
        explain(run)
    assert caught.value.line == len(list(read_journal(run)))


@pytest.mark.parametrize("naming", [["red", "cube"], ["red cube"], ["--object", "red cube"]])
def test_the_command_takes_a_name_in_any_form_and_prints_one_json_object(recorded, naming):
    done = CliRunner().invoke(build_app(), ["explain", str(recorded("slid")), *naming, "--json"])
    assert (done.exit_code, json.loads(done.stdout)["objects"][0]["name"]) == (0, "red cube")


def test_a_reason_from_a_model_or_a_file_stays_text(edited):
    def taint(records):
        records[-1]["result"]["reason"] = "[red]\x1b[2J"
        return records

    done = CliRunner().invoke(build_app(), ["explain", str(edited("slid", taint))])
    assert "The reason: [red] [2J." in done.stdout
