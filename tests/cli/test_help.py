import re

import pytest
import typer

from robostream_bt import plugins
from robostream_bt.cli.app import build_app
from robostream_bt.cli.panels import Job, Panel

COMMANDS = typer.main.get_command(build_app()).commands


def headings(screen):
    return re.findall(r"^╭─ (.+?) ─", screen, re.MULTILINE)


def test_the_commands_are_shown_by_job(robostream):
    assert headings(robostream("--help").stdout) == ["Options", *(job for job in Job if job is not Job.OTHER)]


def test_a_command_that_names_no_job_is_listed_last(robostream, monkeypatch):
    def weigh() -> None:
        """Weigh a part."""

    monkeypatch.setattr(plugins, "load_all", lambda group: [weigh])
    assert "Weigh a part." in robostream("--help").stdout.partition(Job.OTHER)[2]


def test_every_option_of_run_has_a_heading(robostream):
    assert headings(robostream("run", "--help").stdout) == ["Arguments", "Options", *Panel]
    assert [each.name for each in COMMANDS["run"].params if not each.rich_help_panel] == ["what"]


def test_a_short_command_has_one_list_of_options(robostream):
    assert headings(robostream("draw", "--help").stdout) == ["Arguments", "Options"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_parameter_is_explained_and_fits_80_columns(robostream, name):
    assert [each.name for each in COMMANDS[name].params if not each.help] == []
    assert not re.search("…|<=|>=", robostream(name, "--help").stdout)
