import json
import subprocess
import sys

from docs.pages import ROOT


def test_the_site_builds_in_strict_mode_and_can_be_searched(tmp_path):
    command = ["mkdocs", "build", "--config-file", ROOT / "docs/site/mkdocs.yml", "--site-dir", tmp_path]
    built = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    sections = json.loads((tmp_path / "search/search_index.json").read_text())["docs"]
    assert "reference/settings.html" in [
        each["location"] for each in sections if "disk_quota" in each["text"]
    ]
