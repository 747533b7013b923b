"""The syntax tree of a script. Each expression evaluates itself against a blackboard."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.script.operators import ScriptError, binary, compare, is_true, unary
from robostream_bt.engine.values import compared_as_number, is_number, shown


class Expression(Protocol):
    def evaluate(self, blackboard: Blackboard) -> Any: ...


@dataclass(frozen=True)
class Constant:
    value: bool | int | float | str

    def evaluate(self, blackboard: Blackboard) -> Any:
        return self.value


@dataclass(frozen=True)
class Name:
    key: str

    def evaluate(self, blackboard: Blackboard) -> Any:
        try:
            return blackboard[self.key]
        except KeyError:
            raise ScriptError(f"nothing has written '{self.key}'") from None


@dataclass(frozen=True)
class Unary:
    symbol: str
    operand: Expression

    def evaluate(self, blackboard: Blackboard) -> Any:
        return unary(self.symbol, self.operand.evaluate(blackboard))


@dataclass(frozen=True)
class Operations:
    """``a + b - c``, from left to right. ``&&`` and ``||`` too evaluate both sides."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def evaluate(self, blackboard: Blackboard) -> Any:
        value = self.first.evaluate(blackboard)
        for symbol, operand in self.rest:
            value = binary(symbol, value, operand.evaluate(blackboard))
        return value


@dataclass(frozen=True)
class Comparisons:
    """``a < b <= c``: true if every neighbouring pair is."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def evaluate(self, blackboard: Blackboard) -> Any:
        left = self.first.evaluate(blackboard)
        for symbol, operand in self.rest:
            right = operand.evaluate(blackboard)
            if not compare(symbol, left, right):
                return False
            left = right
        return True


@dataclass(frozen=True)
class Choice:
    """``condition ? then : otherwise``. Here any text but the empty one is true."""

    condition: Expression
    then: Expression
    otherwise: Expression

    def evaluate(self, blackboard: Blackboard) -> Any:
        value = self.condition.evaluate(blackboard)
        holds = bool(value) if isinstance(value, str) else is_true(value)
        return (self.then if holds else self.otherwise).evaluate(blackboard)


@dataclass(frozen=True)
class Assignment:
    """``:=`` creates a key; ``=``, ``+=`` and the like change one. A number stays a number."""

    key: str
    symbol: str
    source: Expression

    def evaluate(self, blackboard: Blackboard) -> Any:
        if self.symbol != ":=" and not blackboard.is_declared(self.key):
            raise ScriptError(f"'{self.key}' does not exist yet; create it with ':='")
        value = self.source.evaluate(blackboard)
        if self.symbol not in (":=", "="):
            value = binary(self.symbol[0], Name(self.key).evaluate(blackboard), value)
        elif isinstance(value, str) and is_number(blackboard.get(self.key)):
            value = compared_as_number(value)
        blackboard[self.key] = value
        return value


@dataclass(frozen=True)
class Access:
    """One use of a key by a script."""

    key: str
    writes: bool


@dataclass(frozen=True)
class Program:
    """A parsed script, with the keys that it uses in the order of their use."""

    source: str
    statements: tuple[Expression, ...]
    accesses: tuple[Access, ...]

    def run(self, blackboard: Blackboard) -> Any:
        """Run the statements and return the value of the last."""
        try:
            return [statement.evaluate(blackboard) for statement in self.statements][-1]
        except ValueError as error:
            raise ScriptError(f"{error}, in the script {shown(self.source)}") from None

    def holds(self, blackboard: Blackboard) -> bool:
        return is_true(self.run(blackboard))

    def __str__(self) -> str:
        return self.source
