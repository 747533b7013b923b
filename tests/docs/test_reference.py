"""The reference's tables are those that the declarations give."""

import subprocess
import sys

import pytest

from docs.pages import ROOT

SETTINGS = (ROOT / "docs/reference/settings.md").read_text()


def generate(*arguments, cwd=None):
    """The folder that it runs in is on its path."""
    script = "import runpy; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    command = [sys.executable, "-c", f"import sys; {script}", ROOT / "docs/generator", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_no_page_has_drifted():
    outcome = generate("--check")
    assert outcome.returncode == 0, outcome.stderr


def test_a_page_that_has_drifted_is_named_and_then_mended(tmp_path):
    page = tmp_path / "settings.md"
    page.write_text(SETTINGS.replace("`mujoco`", "`bullet`"))
    checked = generate("--check", tmp_path)
    assert (checked.returncode, "settings.md" in checked.stderr) == (1, True)
    generate(tmp_path)
    assert page.read_text() == SETTINGS


@pytest.mark.parametrize(("described", "error"), [("a", "must describe: b"), ("a, b, c", "does not have: c")])
def test_each_key_needs_a_description_and_each_description_a_key(tmp_path, described, error):
    docstring = f'"""A file.\n\n    Attributes:\n        {described}: something.\n    """'
    source = f"import pydantic\nclass File(pydantic.BaseModel):\n    {docstring}\n    a: int\n    b: int\n"
    (tmp_path / "own.py").write_text(source)
    (tmp_path / "own.md").write_text("<!-- generated: keys own:File -->\n<!-- end -->\n")
    assert error in generate(tmp_path, cwd=tmp_path).stderr
