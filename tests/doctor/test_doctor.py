import base64
import io
import json
import sys
from importlib import metadata
from unittest.mock import Mock

import pytest
from PIL import Image
from typer.testing import CliRunner

from prompt_server import completion, serving
from robostream_bt.cli.app import build_app
from robostream_bt.cli.checkup import components, local, probe
from robostream_bt.cli.checkup.components import COMPONENTS, Component, check_component
from robostream_bt.cli.checkup.endpoint import check_endpoint
from robostream_bt.settings import Settings

KEY = "sk-" + "0123456789" * 8


def pictures(request):
    urls = [part["image_url"]["url"] for part in request["messages"][-1]["content"] if "image_url" in part]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


def sound(request):
    """A server that looks at pictures and keeps to a schema."""
    if request["model"] != "prompt-reader":
        return 404, {}, b"no such model"
    if wanted := request.get("response_format"):
        properties = wanted["json_schema"]["schema"]["properties"]
        return completion(json.dumps({name: value["enum"][0] for name, value in properties.items()}))
    for picture in pictures(request):
        red, green, _ = picture.getpixel((0, 0))
        return completion("Red." if red > green else "It is green")
    return completion("Hello")


def examined(server, **settings):
    with serving(server) as url:
        return {finding.name: finding for finding in check_endpoint(Settings(endpoint=url, **settings))}


def faults(findings):
    return {name: finding.status for name, finding in findings.items() if finding.status != "ok"}


def test_a_sound_server_passes_all_four_checks():
    statuses = {name: finding.status for name, finding in examined(sound).items()}
    assert statuses == dict.fromkeys(["endpoint", "model", "images", "schema"], "ok")


@pytest.mark.parametrize("reply", [completion('{"word": "hello"}'), (422, {}, b"unknown field")])
def test_a_schema_that_is_ignored_or_rejected_fails(reply):
    findings = examined(lambda request: reply if "response_format" in request else sound(request))
    assert faults(findings) == {"schema": "failed"}


@pytest.mark.parametrize(
    "reply", [completion("green"), completion("red"), completion("red or green"), (400, {}, b"text only")]
)
def test_pictures_that_are_guessed_at_or_rejected_fail(reply):
    findings = examined(lambda request: reply if pictures(request) else sound(request))
    assert faults(findings) == {"images": "failed"}


def test_a_limit_of_one_picture_is_told_apart():
    findings = examined(lambda request: (400, {}, b"") if len(pictures(request)) > 1 else sound(request))
    assert "--limit-mm-per-prompt" in findings["images"].remedy


def test_a_model_that_is_not_there_lists_those_that_are():
    findings = examined(sound, model="prompt-raeder")
    assert faults(findings) == {"model": "failed", "images": "skipped", "schema": "skipped"}
    assert "did you mean 'prompt-reader'" in findings["model"].remedy


@pytest.fixture
def doctor(monkeypatch, tmp_path):
    """Runs the command as if no extra were installed."""
    for module in (components, local):
        monkeypatch.setattr(module, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = CliRunner().invoke(build_app(), ["doctor", *arguments, "--json"], catch_exceptions=False)
        failed = {one["name"]: one for one in json.loads(done.stdout)["checks"] if one["status"] == "failed"}
        return done.exit_code, failed, done.stdout + done.stderr

    return run


def test_extras_that_are_not_needed_are_only_information(doctor):
    status, failed, output = doctor()
    assert (status, failed) == (0, {})
    assert "pip install '.[open3d]'" in output


@pytest.mark.parametrize(
    ("flags", "needed"),
    [
        ("--planner local", {"models"}),
        ("--segmenter sam2", {"models"}),
        ("--planner endpoint", {"endpoint"}),
        ("--backend ros", {"rclpy", "ros messages", "control_msgs"}),
        ("--backend ros --robot fr3", {"rclpy", "ros messages", "control_msgs", "franka_msgs"}),
        ("--backend ros --robot ur5e-2f85", {"rclpy", "ros messages", "control_msgs", "ur messages"}),
        ("--motion moveit", {"moveit_py"}),
        ("--backend ros --backend-config ros.yaml", {"rclpy", "ros messages", "control_msgs", "realsense"}),
    ],
)
def test_what_the_settings_need_and_lack_is_exit_3_with_a_remedy(doctor, tmp_path, flags, needed):
    (tmp_path / "ros.yaml").write_text("{camera: RealSense, gripper: command, mode_topic: ''}")
    status, failed, _ = doctor(*flags.split())
    assert (status, {name for name, check in failed.items() if check["remedy"]}) == (3, needed)


def test_a_server_that_is_not_there_is_exit_3(doctor):
    with serving(sound) as url:
        pass
    status, failed, _ = doctor("--endpoint", url)
    assert (status, list(failed)) == (3, ["endpoint"])
    assert "start the server" in failed["endpoint"]["remedy"]


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("seed: 1\nplaner: search", "settings", "robostream.yaml:2"),
        ("robot: pandas", "robot", "pandas"),
        ("cell: nowhere.yaml", "cell", "nowhere.yaml"),
        ("backend_config: nowhere.yaml", "backend", "nowhere.yaml"),
        ("backend: mujoko", "backend", "mujoko"),
        ("plugins: [nowhere.py]", "skills", "nowhere.py"),
        ("endpoint: localhost", "endpoint", "not a URL"),
    ],
)
def test_a_bad_setting_is_exit_2_and_the_rest_is_still_checked(doctor, tmp_path, text, name, why):
    (tmp_path / "robostream.yaml").write_text(text)
    status, failed, output = doctor()
    assert (status, list(failed)) == (2, [name])
    assert why in failed[name]["detail"]
    assert "ffmpeg" in output


@pytest.mark.parametrize("answer", [completion(f"your key is {KEY}"), (401, {}, f"bad key {KEY}".encode())])
def test_no_part_of_the_key_is_shown_though_the_server_echoes_it(doctor, monkeypatch, answer):
    monkeypatch.setenv("ROBOSTREAM_API_KEY", KEY)
    with serving(lambda _: answer) as url:
        status, _, output = doctor("--endpoint", url)
    assert (status, "[key]" in output, KEY[:8] in output) == (3, True, False)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Checks a component whose one module has this code."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def check(code, package=None):
        (tmp_path / "gadget.py").write_text(code)
        return check_component(Component("gadget", "tests", {"gadget": package}, "pip it", "libgadget"), True)

    return check


def test_an_import_is_tried_outside_this_process_and_without_the_key(installed, monkeypatch):
    monkeypatch.setenv("ROBOSTREAM_API_KEY", KEY)
    assert installed("import os; assert 'ROBOSTREAM_API_KEY' not in os.environ").status == "ok"
    assert "gadget" not in sys.modules


def test_an_import_that_crashes_is_reported(installed):
    assert "crashed" in installed("import os; os.kill(os.getpid(), 9)").detail


def test_an_import_that_hangs_is_given_up(installed, monkeypatch):
    monkeypatch.setattr(probe, "TIME_LIMIT", 0.2)
    assert "did not finish" in installed("import threading; threading.Event().wait()").detail


def test_a_missing_system_library_names_its_package(installed):
    assert (
        installed("raise ImportError('libgadget.so.1: no such file')").remedy == "sudo apt install libgadget"
    )


def test_a_version_below_the_projects_least_fails(installed, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda package: "5.3.0")
    assert "5.3.0 is older than" in installed("", "transformers").detail


@pytest.mark.parametrize(
    ("settings", "statuses"),
    [({}, ["absent", "absent"]), ({"device": "cuda", "model": "./gone"}, ["failed", "failed"])],
)
def test_a_device_or_a_model_fails_only_if_a_run_could_not_do_without_or_fetch_it(
    monkeypatch, settings, statuses
):
    monkeypatch.setattr(local, "find_spec", lambda name: True)
    monkeypatch.setattr(local, "run_python", Mock(side_effect=probe.ProbeError("not here")))
    assert [one.status for one in local.check_local(Settings(planner="local", **settings))] == statuses


def test_every_extra_is_checked():
    extras = set(metadata.metadata("robostream_bt").get_all("Provides-Extra")) - {"docs", "test"}
    assert extras <= {component.name for component in COMPONENTS}
