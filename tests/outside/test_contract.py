"""What a user is told whose adapter breaks the contract, and the ways in which one may be saved."""

import sys

import pytest

from outside.adapters import PICTURE, opened, toy
from robostream_bt.errors import ComponentError, InputError


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("del Simulator.success", "toy raised AttributeError: .* no attribute 'success'"),
        ("SETUP['perod'] = 1", r"toy\.py: what reset\(\) gave: perod: unknown key; did you mean 'period'"),
        ("SETUP['robot'] = 'arm.yaml'", r"toy\.py: what reset\(\) gave: no robot or robot file 'arm.yaml'"),
        ("SETUP['goal'] = 'lift it'", r"toy\.py: what reset\(\) gave: in the goal, column 1"),
        ("SETUP['say'] = 'lift it'", "give either 'goal', as relations, or 'say'"),
        ("del STATE['force']", r"what state\(\) gave: force: this is required"),
        ("STATE['force'] *= 2", r"force: give \[x, y, z\], not something of shape \(6,\)"),
        ("STATE['joints'].pop()", "5 joints, and the arm of 'ur5e' has 6"),
        ("STATE['joints'][2] = float('nan')", r"joints\[2\]: input should be a finite number"),
        ("STATE['joints'][1] = -113", "'shoulder_lift_joint' is at -113, beyond its limits .* give radians"),
        ("STATE['width'] = 80", "width: it is 80, and the gripper opens to 0.085; give metres"),
        ("Simulator.success = lambda self: None", r"what success\(\) gave: it has no value"),
        ("Simulator.step = lambda *_: 1 / 0", r"toy raised ZeroDivisionError: .*toy\.py:10\)$"),
        ("Simulator.step = lambda *_: exit('no licence')", "exit 1. Its last words: no licence$"),
        (PICTURE + "FRAME['color'] = FRAME['color'] / 255", r"uint8 of shape \(6, 8, 3\), not float64"),
        (PICTURE + "FRAME['depth'] *= 800", "depth must be in metres, and its nearest reading is 800"),
        (PICTURE + "FRAME['intrinsics'] = np.eye(3)", r"give \[fx, fy, cx, cy\], not .* \(3, 3\)"),
        (PICTURE + "FRAME['camera_to_base'][1, 1] = -1", "camera_to_base: the upper left 3×3 is a mirror"),
        (PICTURE + "FRAME['depth'] = np.array([None])", "it gave an array of Python objects"),
    ],
    ids=lambda text: text.splitlines()[-1][:40],
)
def test_a_broken_contract_is_named(tmp_path, changes, message):
    with pytest.raises(ComponentError, match=message), opened(toy(tmp_path, changes)) as backend:  # noqa: PT012
        backend.advance(0.05)
        backend.camera.capture()


def test_a_hang_is_waited_for_as_long_as_the_settings_say(tmp_path):
    (config := tmp_path / "outside.yaml").write_text("patience: 0.3")
    file = toy(tmp_path, "import signal; signal.pause()")
    with pytest.raises(ComponentError, match=r"toy hung: it gave no answer for 0\.3 s; .* raise 'patience'"):
        opened(file, backend_config=str(config))


def test_a_faulty_robot_file_beside_the_adapter_is_named_with_its_line(tmp_path):
    (tmp_path / "arm.yaml").write_text("format: 1\nurdf: ur5e\ntool: tcp\nfingers: finger_joint\nhome: [0]")
    with pytest.raises(InputError, match=r"arm\.yaml:5: home needs 6 angles"):
        opened(toy(tmp_path, "SETUP['robot'] = 'arm.yaml'"))


def test_the_task_and_the_seed_reach_an_adapter_of_any_name_that_prints(tmp_path):
    reset = "Simulator.reset = lambda _, task, n: print('hello') or SETUP | {'goal': f'on({task}, slot {n})'}"
    (folder := tmp_path / "sim.py").mkdir()
    with opened(toy(folder, reset, "my sim-1.2.py") / "Cup", seed=7) as backend:
        assert backend.request.goal == "on(Cup, slot 7)"


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_the_first_line_names_its_python_from_the_adapters_folder(tmp_path, encoding, ending):
    (python := tmp_path / "python").write_text(f'#!/bin/sh\nLAG=0.25 exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    file = toy(tmp_path, "import os; SETUP['lag'] = os.environ['LAG']")
    file.write_text(f"#!./python\n{file.read_text()}", encoding, newline=ending)
    with opened(file) as backend:
        assert backend.setup.lag == 0.25


def test_a_python_that_is_not_there_is_named(tmp_path):
    (file := tmp_path / "toy.py").write_text("#!venv/bin/python\n")
    with pytest.raises(ComponentError, match=f"cannot start {tmp_path}/venv/bin/python: No such file"):
        opened(file)


def test_a_shipped_simulator_that_is_not_installed_names_its_command(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with pytest.raises(ComponentError, match="run 'robostream install-robosuite'"):
        opened("robosuite/stack")


def test_a_task_brings_its_own_robot(tmp_path):
    with pytest.raises(InputError, match="leave out --robot fr3"):
        opened(toy(tmp_path), robot="fr3")
