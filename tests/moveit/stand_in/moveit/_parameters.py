"""A node's parameters, as rcl reads them from a file and rclcpp hands them out."""

from pathlib import Path

import yaml


class Parameters(dict):
    def __init__(self, files, node):
        for file in files:
            text = Path(file).read_text()
            if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.CSafeLoader)):
                raise RuntimeError("Couldn't parse params file: Will not support aliasing")  # rcl's parse.c
            for pattern, section in yaml.load(text, yaml.CSafeLoader).items():
                if pattern == "/**" or "/" + pattern.lstrip("/") == node:
                    self._add("", section["ros__parameters"])

    def _add(self, prefix, tree):
        for key, value in tree.items():
            if isinstance(value, dict):
                self._add(f"{prefix}{key}.", value)
            else:
                self[prefix + key] = value

    def typed(self, name, default):
        """Node::get_parameter_or, which converts no type."""
        value = self.get(name, default)
        if type(value) is not type(default):
            raise RuntimeError(f"parameter '{name}' has invalid type: expected [{type(default).__name__}]")
        return value
