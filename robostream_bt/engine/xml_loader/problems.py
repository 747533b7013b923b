"""What the checker finds, gathered so that all of it is reported at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from robostream_bt.engine.xml_loader.elements import Element
from robostream_bt.errors import InputError

_FEW = 100


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    severity: Literal["error", "warning"]
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.severity}: {self.message}"


class InvalidTree(InputError):
    """A tree file has errors. The message has a line for each of ``problems``."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems[0].message, problems[0].file, problems[0].line)
        self.args = (problems,)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        lines = [str(InputError(problem.message, problem.file, problem.line)) for problem in self.problems]
        return lines[0] if len(lines) == 1 else "\n  ".join([f"the tree has {len(lines)} errors:", *lines])


class Problems:
    """Collects problems, each once however often its subtree is called."""

    def __init__(self) -> None:
        self._found: dict[Problem, None] = {}

    @property
    def are_few(self) -> bool:
        """Whether another problem is worth the search for a nearest name, which is slow among thousands."""
        return len(self._found) < _FEW

    def error(self, message: str, element: Element, *, tolerated: bool = False) -> None:
        """Note an error at ``element``, or only a warning if it is ``tolerated``."""
        self._found[
            Problem(str(element.file), element.line, "warning" if tolerated else "error", message)
        ] = None

    def warning(self, message: str, element: Element) -> None:
        self.error(message, element, tolerated=True)

    def add(self, error: InputError) -> None:
        self._found[Problem(str(error.file), error.line, "error", error.cause)] = None

    def in_order(self) -> list[Problem]:
        return sorted(self._found, key=lambda problem: (problem.file, problem.line or 0))

    def raise_errors(self) -> None:
        if errors := [problem for problem in self.in_order() if problem.severity == "error"]:
            raise InvalidTree(errors)
