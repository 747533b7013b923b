import shutil
from unittest.mock import Mock

import pytest

from prompt_server import completion, prompt_of, serving
from robostream_bt.errors import InputError
from robostream_bt.models.chat import Reply
from robostream_sim.benchmark.chrono.model_query import wording
from robostream_sim.benchmark.chrono.questions import Kind
from robostream_sim.benchmark.chrono.quiz import gather


def test_without_a_model_the_cstg_alone_is_scored(chrono, filmed):
    status, report, notes = chrono(filmed, "--kind", "Current-Action")
    row = report["kinds"]["current_action"]
    assert (status, row["chance"], row["model"], row["cstg"]["right"]) == (0, 0.25, None, 3)
    assert "--endpoint" in notes


def test_a_model_is_scored_by_the_key_beside_the_cstg(chrono, filmed):
    def always_green_on_red(request):
        lines = prompt_of(request).splitlines()
        return completion(next((line[0] for line in lines if "green cube on the red" in line), "No idea."))

    with serving(always_green_on_red) as url:
        _, report, _ = chrono(filmed, "--endpoint", url, "--kind", "current_action", "--frames", 2)
    row = report["kinds"]["current_action"]
    assert (report["model"], row["model"]["right"], row["cstg"]["right"]) == ("prompt-reader", 1, 3)


def test_each_kind_reaches_the_server_with_its_pictures(chrono, filmed):
    requests = []
    with serving(lambda request: requests.append(request) or completion("A")) as url:
        chrono(filmed, "--endpoint", url, "--questions", 1, "--frames", 3)
    contents = [request["messages"][-1]["content"] for request in requests]
    assert [sum(part["type"] == "image_url" for part in parts) for parts in contents] == [3, 3, 3, 7, 5, 3, 3]


def test_a_server_that_goes_away_ends_it_with_the_scores_so_far(chrono, filmed):
    script = iter([completion("A")])
    with serving(lambda _: next(script, (200, {}, b"{}"))) as url:
        status, report, _ = chrono(filmed, "--endpoint", url, "--frames", 2)
    assert (status, [answer["reply"] for answer in report["answers"]]) == (3, ["A", None, None, None])
    assert "unanswered" in report["reason"]


def test_an_interruption_keeps_the_scores_so_far(chrono, filmed, monkeypatch):
    model = Mock(model="mock", **{"ask.side_effect": [Reply("A"), KeyboardInterrupt]})
    monkeypatch.setattr("robostream_sim.benchmark.chrono.command.open_model", lambda settings: model)
    status, report, _ = chrono(filmed, "--kind", "view_match")
    assert (status, len(report["answers"])) == (130, 1)


def test_view_match_of_an_unfilmed_run_says_how_to_film(chrono, altered):
    shutil.rmtree((run := altered()) / "film")
    assert "current_action" in chrono(run)[1]["kinds"]
    with pytest.raises(InputError, match=r"film: true.*--backend-config"):
        chrono(run, "--kind", "view_match")


def test_written_questions_read_back_the_same(chrono, filmed, tmp_path, ffmpeg):
    def essence(folder):
        items = gather([folder], list(Kind), 1, 0).items
        return [(item.id, wording(item.query), item.key, len(item.query.stills)) for item in items]

    chrono(filmed, "--questions", 1, "--write", tmp_path)
    assert essence(tmp_path) == essence(filmed)
    with pytest.raises(InputError, match="exists already"):
        chrono(filmed, "--questions", 1, "--write", tmp_path)


def test_a_folder_that_holds_no_questions_is_bad_input(chrono, tmp_path):
    with pytest.raises(InputError, match=r"journal\.jsonl or a RoboChrono"):
        chrono(tmp_path)


def test_an_unknown_kind_lists_the_known(chrono, tmp_path):
    with pytest.raises(InputError, match="did you mean 'frame_order'"):
        chrono(tmp_path, "--kind", "frame_ordre")
