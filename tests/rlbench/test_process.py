"""How RLBench's process fails, and what is refused before it starts."""

import pytest

from robostream_bt.api import run
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.robot import BackendOptions
from robostream_sim.conformance import SCENE
from robostream_sim.rlbench.backend import open_backend
from worlds import PANDA


def opened(folder, text, scene=None):
    (config := folder / "rlbench.yaml").write_text(text)
    return open_backend(BackendOptions(PANDA, scene, config=config))


def installed(folder, monkeypatch, source):
    """An RLBench that does this as it is imported."""
    (folder / "rlbench.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(folder))


def test_without_rlbench_the_remedy_is_given(tmp_path, monkeypatch):
    installed(tmp_path, monkeypatch, "raise ImportError('libcoppeliaSim.so.1: cannot open')")
    with pytest.raises(ComponentError, match=r"libcoppeliaSim.*other-simulators\.md.*'python'"):
        opened(tmp_path, "format: 1", SCENE)


def test_another_python_is_looked_for_beside_the_file(tmp_path):
    with pytest.raises(ComponentError, match=f"cannot start {tmp_path}/venv/python: No such file"):
        opened(tmp_path, "python: venv/python", SCENE)


def test_a_crash_in_a_run_is_exit_3_with_its_last_words(monkeypatch):
    monkeypatch.setenv("STAND_IN_CRASH", "25")
    result = run(goal="on(red cube, blue block)", backend="rlbench", scene=SCENE)
    assert result.exit_status == 3
    assert "RLBench's process crashed: Killed" in result.reason
    assert "Error: signal 11" in result.reason


@pytest.mark.parametrize(
    ("text", "scene", "cause"),
    [
        ("task: stack_block", None, "did you mean 'stack_blocks'"),
        ("task: stack_blocks\nvariation: 2", None, "variations 0 to 1"),
        ("task: stack_blocks", SCENE, "has its own scene"),
        ("gui: false\nvariation: 1", SCENE, r"rlbench\.yaml:2: .*name the task"),
        ("format: 1", None, "needs a scene"),
    ],
)
def test_bad_input_is_refused(tmp_path, text, scene, cause):
    with pytest.raises(InputError, match=cause):
        opened(tmp_path, text, scene)


def test_a_run_cannot_be_resumed(tmp_path):
    with pytest.raises(InputError, match="cannot be resumed"):
        open_backend(BackendOptions(PANDA, directory=tmp_path, resume=True))


def test_another_backend_has_no_description_to_follow():
    with pytest.raises(InputError, match="needs --backend rlbench"):
        run("rlbench-task")
