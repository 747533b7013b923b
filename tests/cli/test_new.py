import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from robostream_bt.errors import InputError
from robostream_sim.testing import try_tree


def test_the_packages_own_tests_pass(robostream):
    robostream("new", "my-shop")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd="my-shop", capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("name", ["x", "line_2", "cell-3b"])
def test_its_tree_checks_without_a_warning(robostream, name):
    robostream("new", name)
    package = Path(name, name.replace("-", "_"))
    checked = robostream("check", package / "task.xml", "--plugin", package / "skills.py")
    assert "0 errors, 0 warnings" in checked.stdout


def test_the_run_that_it_prints_succeeds_by_the_entry_point_alone(robostream, tmp_path):
    command = robostream("new", "my-shop").stdout.splitlines()[-1].split()
    project = tomllib.loads(Path("my-shop/pyproject.toml").read_text())["project"]
    [(group, points)] = project["entry-points"].items()
    installed = Path("my-shop/my_shop-0.1.0.dist-info")
    installed.mkdir()
    (installed / "METADATA").write_text("Name: my-shop\nVersion: 0.1.0\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\nmy_shop = {points['my_shop']}\n")
    program = [sys.executable, "-c", "from robostream_bt.cli.main import main; main()"]
    done = subprocess.run([*program, *command[1:]], cwd="my-shop", capture_output=True, text=True)
    assert "Success in 2 steps" in done.stdout, done.stdout + done.stderr


def test_two_packages_can_be_loaded_together(robostream):
    for name in ("one", "two"):
        robostream("new", name)
    plugins = ["one/one/skills.py", "two/two/skills.py"]
    assert try_tree(
        "two/two/task.xml", "two/two/scene.yaml", cell="two/two/cell.yaml", plugins=plugins
    ).succeeded


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("My Shop", "as in 'my-shop'"),
        ("../shop", "first cd to"),
        ("2nd", "a letter first"),
        ('a"b', "cannot name a package"),
        ("shop\n", "cannot name a package"),
        ("", "cannot name a package"),
        ("a" * 300, "up to 40"),
        ("json", "taken by Python itself"),
        ("class", "taken by Python itself"),
        ("tests", "taken by the tools"),
        ("robostream-bt", "taken by an installed"),
        ("scikit-image", "taken by an installed"),
    ],
)
def test_a_bad_or_taken_name_is_refused_and_nothing_is_made(robostream, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        robostream("new", name)
    assert list(tmp_path.iterdir()) == []


def test_it_leaves_a_folder_that_is_there_alone(robostream):
    Path("shop").mkdir()
    Path("shop/README.md").write_text("mine")
    with pytest.raises(InputError, match="already here"):
        robostream("new", "shop")
    assert [(path.name, path.read_text()) for path in Path("shop").iterdir()] == [("README.md", "mine")]


def test_a_full_disk_leaves_no_half_of_a_package(robostream, monkeypatch):
    def full(*_, **__):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(InputError, match="No space left"):
        robostream("new", "shop")
    assert not Path("shop").exists()
