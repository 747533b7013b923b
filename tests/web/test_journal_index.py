import json
import shutil

import pytest

from robostream_bt.inspector.web import journal_index as module
from robostream_bt.inspector.web.journal_index import JournalIndex
from web.support import SUCCESS, Recording, node


@pytest.fixture
def recording(tmp_path):
    return Recording(tmp_path / "run")


@pytest.fixture
def history(recording):
    history = JournalIndex(recording.directory)
    yield history
    history.close()


def leaf(moment):
    return moment.to_json()["nodes"][1]


def test_every_moment_of_a_long_run_is_found_by_its_time_and_by_its_line(recording, history, monkeypatch):
    monkeypatch.setattr(module, "_BOOKMARK_LINES", 7)
    lines = {}
    for recording.tick in range(1, 60):
        lines[recording.tick] = recording.status("root/leaf", "RUNNING", f"at {recording.tick}")
        recording.write("board", scope="", key="count", value=recording.tick)
    history.follow()
    for tick in (30, 3, 59, 7, 6, 1):
        for moment in (history.at_line(lines[tick]), history.at_time(tick * 0.05 + 0.01)):
            assert leaf(moment)["message"] == f"at {tick}"
            assert moment.to_json()["board"] == [["", "count", tick]]
            assert (moment.tick_line, moment.line) == (lines[tick], lines[tick] + 1)


def test_a_long_journal_is_taken_in_slices_and_no_seek_runs_ahead_of_them(recording, history, monkeypatch):
    monkeypatch.setattr(module, "_SLICE", 1000)
    for recording.tick in range(50):
        recording.write("notice", text="here")
    assert 0 < history.follow() < 1
    assert history.at_time(1e9).line == history.now.line < recording.lines
    while history.follow() < 1:
        pass
    assert len(history.story) == 50


@pytest.mark.parametrize(
    ("statuses", "last"), [(["RUNNING", "FAILURE"], "FAILURE"), (["SUCCESS", "RUNNING"], "HALTED")]
)
def test_an_idle_node_keeps_what_it_last_did(recording, history, statuses, last):
    for status in statuses:
        recording.status("root/leaf", status, "why")
    recording.status("root/leaf", "IDLE", "why" if last == "HALTED" else "")
    history.follow()
    assert [leaf(history.now)[key] for key in ("status", "last", "message")] == ["IDLE", last, "why"]


def test_a_success_from_an_earlier_round_is_marked_as_stale(recording, history):
    for path, status in [
        ("root/leaf", "SUCCESS"),
        ("root", "SUCCESS"),
        ("root/leaf", "IDLE"),
        ("root", "IDLE"),
    ]:
        first_round = recording.status(path, status)
    recording.tick += 1
    recording.status("root", "FAILURE")
    history.follow()
    assert [leaf(moment)["stale"] for moment in (history.at_line(first_round), history.now)] == [False, True]


def test_a_resumed_run_has_its_new_tree_and_no_end_and_the_past_keeps_its_own(recording, history):
    recording.write("board", scope="", key="old", value=1)
    ended = recording.write("end", result=SUCCESS)
    recording.tick += 1
    recording.write("resume")
    recording.write("tree", nodes=[node("recover", 0)])
    history.follow()
    now, then = history.now, history.at_line(ended)
    assert (now.tree[0]["name"], now.board, "end" in now.latest) == ("recover", {}, False)
    assert (then.tree[0]["name"], then.board, "end" in then.latest) == ("root", {("", "old"): 1}, True)


def test_a_torn_line_is_left_out_and_what_is_written_over_it_is_read(recording, history):
    whole = recording.path.read_bytes()
    recording.append('{"n": 2, "tick": 0, "time": 0, "type": "notice", "text": "torn of')
    history.follow()
    with recording.path.open("r+b") as stream:
        stream.truncate(len(whole))
    recording.write("notice", text="carried on")
    history.follow()
    assert [entry["text"] for entry in history.story] == ["carried on"]
    assert not history.replaced


@pytest.mark.parametrize("line", ["not json", "[1]", '{"tick": 0, "time": 0, "type": "node"}', "[" * 100_000])
def test_a_line_that_is_no_record_is_named_and_the_rest_is_still_shown(recording, history, line):
    recording.append(f"{line}\n")
    last = recording.status("root/leaf", "SUCCESS")
    history.follow()
    assert [entry["text"] for entry in history.story] == ["line 3 of the journal cannot be read"]
    assert leaf(history.at_line(last))["status"] == "SUCCESS"


def test_a_journal_saved_on_windows_reads_the_same(recording, history):
    recording.write("notice", text="here")
    recording.path.write_bytes(
        b"\xef\xbb\xbf" + recording.path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
    )
    history.follow()
    assert [entry["text"] for entry in history.story] == ["here"]


def test_a_value_that_is_no_number_reaches_the_page_as_json(recording, history):
    recording.write("board", scope="", key="gap", value=float("nan"))
    history.follow()
    assert '["", "gap", "NaN"]' in json.dumps(history.now.to_json(), allow_nan=False)


def test_a_models_prompt_is_kept_on_disk_until_it_is_asked_for(recording, history):
    line = recording.write("model", system="rules", prompt="a long prompt", reply="r" * 5000)
    history.follow()
    assert len(json.dumps(history.story)) < 1000
    assert history.record(line)["prompt"] == "a long prompt"
    assert history.record(line + 1) is history.record(0) is None


def test_a_new_run_in_the_same_directory_is_noticed(recording, history):
    history.follow()
    shutil.rmtree(recording.directory)
    Recording(recording.directory).write("notice", text="another run")
    assert history.replaced
