"""What can be checked of the manual without running its commands. tests/extras/docs runs them."""

import ast
import importlib
import re
import shlex
import subprocess
from itertools import takewhile
from xml.etree import ElementTree

import pytest
import typer

from docs.pages import FENCED, PAGES, ROOT, blocks, first_missing, name_of
from robostream_bt.cli.app import build_app

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def calls(page):
    """The arguments of each `robostream` command in a page's blocks."""
    for command in (command for block in blocks(page) for command in block.commands()):
        for call in re.findall(r"(?:^|\s)robostream ((?:(?! && ).)+)", command.line):
            yield list(
                takewhile(lambda word: word not in ("<", ">", "|", "&"), shlex.split(call, comments=True))
            )


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.fixture(scope="module")
def commands():
    return typer.main.get_command(build_app()).commands


@pytest.mark.parametrize("page", [page for page in PAGES if any(calls(page))], ids=name_of)
def test_the_command_line_accepts_each_command(page, commands):
    for name, *arguments in calls(page):
        assert name in commands
        commands[name].make_context(name, arguments)  # raises for an unknown flag, or a bad or lacking value


@each_page
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", FENCED.sub("", page.read_text()))
    assert [link for link in links if not leads_somewhere(link, page.parent, page)] == []


def test_each_page_that_the_source_names_is_there():
    folders = ("robostream_bt", "skills", "sim", "examples", "config", "trees", "benchmarks", "package.xml")
    search = ["grep", "-rhoIE", r"docs/[a-z/-]+\.md(#[a-z0-9-]+)?", *folders]
    named = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    assert [link for link in named if not leads_somewhere(link, ROOT)] == []


def test_the_listings_are_well_formed_and_import_what_exists():
    listings = [block for page in PAGES for block in blocks(page)]
    for block in (block for block in listings if block.language == "xml"):
        ElementTree.fromstring(f"<listing>{block.text}</listing>")
    lacking = [
        f"{node.module}.{name.name}"
        for block in listings
        if block.language == "python"
        for node in ast.walk(ast.parse(block.text))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("robostream")
        for name in node.names
        if not hasattr(importlib.import_module(node.module), name.name)
    ]
    assert lacking == []


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        (["1.0 s step 1: ...", "...", "Success in 2 steps"], None),
        (["Success in 3 steps"], "Success in 3 steps"),
        (["Success in 2 steps", "1.0 s step 1: ..."], "1.0 s step 1: ..."),
        (["Success"], "Success"),
    ],
)
def test_a_transcript_may_differ_only_in_measurements_and_in_what_it_leaves_out(shown, missing):
    assert first_missing(shown, "  12.5 s  step 1: pick\nmore\nSuccess in 2 steps\n") == missing
