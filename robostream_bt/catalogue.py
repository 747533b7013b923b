"""Gathers the skills and the nodes that are installed, with those of a user's own modules."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from robostream_bt import plugins
from robostream_bt.engine import Registry
from robostream_bt.errors import InputError
from robostream_bt.nodes import NODES
from robostream_bt.planning import Skill, Skills

TREES = Path(str(files("robostream_trees")))
EXECUTIVE_TREE = TREES / "executive.xml"
GOAL_KEYS = ("goal", "say", "image", "depth")


def load_skills(modules: Iterable[str] = ()) -> Skills:
    """The skills of every ``robostream.skills`` entry point, and those that the modules declare."""
    offers = plugins.load_all("skills")
    offers += [
        value
        for name in modules
        for value in vars(plugins.import_module(name)).values()
        if isinstance(value, Skill)
    ]
    skills: dict[str, Skill] = {}
    for skill in (skill for offer in offers for skill in ([offer] if isinstance(offer, Skill) else offer)):
        if skills.setdefault(skill.name, skill) is not skill:
            raise InputError(f"two skills are named '{skill.name}'; rename one")
    return skills


def node_registry(modules: Iterable[str] = ()) -> Registry:
    """Every node and library tree that an XML file may use."""
    registry = Registry()
    for node in NODES:
        registry.add(node)
    registry.add_library(EXECUTIVE_TREE)
    registry.given_keys.update(GOAL_KEYS)
    return registry
