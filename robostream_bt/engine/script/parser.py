"""Reads a script by precedence climbing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from robostream_bt.engine.script import syntax
from robostream_bt.engine.script.operators import ScriptError
from robostream_bt.engine.values import number_in, shown

MAX_NESTING = 48

_TOKEN = re.compile(
    r"""(?P<number> 0[xX]\w* | [0-9]+ (?:\.(?!\.)[0-9]*)? (?:[eE][+-]?[0-9]+)? \w* )
      | (?P<name>   [@A-Za-z_][A-Za-z0-9_]* )
      | (?P<text>   '[^']*' | "[^"]*" )
      | (?P<symbol> \.\. | && | \|\| | [=!<>:+\-*/]= | [-+*/&|^~!<>=?:();] )
      | (?P<stray>  \S )""",
    re.VERBOSE,
)
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]{1,16}")
_ASSIGNMENTS = (":=", "=", "+=", "-=", "*=", "/=")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOOSEST_FIRST = (
    _ASSIGNMENTS,
    ("?",),
    ("||",),
    ("&&",),
    _COMPARISONS,
    ("|", "^"),
    ("&",),
    ("+", "-", ".."),
    ("*", "/"),
)
_LEVEL = {symbol: level for level, symbols in enumerate(_LOOSEST_FIRST) for symbol in symbols}
_PREFIX_LEVEL = len(_LOOSEST_FIRST)


class _Token(NamedTuple):
    kind: str
    text: str
    column: int


def parse_script(source: str) -> syntax.Program:
    """Parse ``source``. Raises ScriptError with the column and the cause."""
    return _Parser(source).program()


def _tokens(source: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(source):
        yield _Token(str(match.lastgroup), match.group(), match.start() + 1)
    yield _Token("end", "", len(source) + 1)


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = _tokens(source)
        self._next = next(self._tokens)
        self._accesses: list[syntax.Access] = []

    def program(self) -> syntax.Program:
        statements = [self._expression(0, 0)]
        while self._next.kind != "end":
            if self._next.text == ";":
                self._take()
            else:
                statements.append(self._expression(0, 0))
        return syntax.Program(self._source, tuple(statements), tuple(self._accesses))

    def _expression(self, loosest: int, depth: int) -> syntax.Expression:
        """An operand and all that follows it with operators of level ``loosest`` or tighter."""
        if depth > MAX_NESTING:
            raise self._error(f"nested deeper than the limit of {MAX_NESTING}")
        left = self._operand(depth)
        while (level := _LEVEL.get(self._next.text, -1)) >= loosest:
            if self._next.text in _ASSIGNMENTS:
                return self._assignment(left, depth)
            if self._next.text == "?":
                return self._choice(left, depth)
            chain = syntax.Comparisons if self._next.text in _COMPARISONS else syntax.Operations
            rest = []
            while _LEVEL.get(self._next.text) == level:
                rest.append((self._take().text, self._expression(level + 1, depth + 1)))
            left = chain(left, tuple(rest))
        return left

    def _operand(self, depth: int) -> syntax.Expression:
        kind, text, _ = self._next
        if text in ("-", "!", "~"):
            return syntax.Unary(self._take().text, self._expression(_PREFIX_LEVEL, depth + 1))
        if text == "(":
            self._take()
            inner = self._expression(0, depth + 1)
            self._expect(")")
            return inner
        if kind == "name" and text not in ("true", "false"):
            self._accesses.append(syntax.Access(text, writes=False))
            return syntax.Name(self._take().text)
        constant = syntax.Constant(self._constant(kind, text))
        self._take()
        return constant

    def _constant(self, kind: str, text: str) -> bool | int | float | str:
        if kind == "name":
            return text == "true"
        if kind == "text":
            return text[1:-1]
        if kind == "number":
            number = int(text, 16) if _HEXADECIMAL.fullmatch(text) else number_in(text)
            if number is None or text.endswith("."):
                raise self._error(f"{shown(text)} is not a number")
            return number
        if text in ("'", '"'):
            raise self._error("this quote is never closed")
        if text == "{":
            raise self._error("a script names a key without braces")
        raise self._unexpected("a value")

    def _assignment(self, target: syntax.Expression, depth: int) -> syntax.Expression:
        if not isinstance(target, syntax.Name):
            raise self._error("only a key can be assigned to; compare with '=='")
        symbol = self._take().text
        if symbol == ":=":
            self._accesses.pop()  # the target was taken for a read
        source = self._expression(0, depth + 1)
        self._accesses.append(syntax.Access(target.key, writes=True))
        return syntax.Assignment(target.key, symbol, source)

    def _choice(self, condition: syntax.Expression, depth: int) -> syntax.Expression:
        self._take()
        then = self._expression(0, depth + 1)
        self._expect(":")
        return syntax.Choice(condition, then, self._expression(_LEVEL["?"], depth + 1))

    def _take(self) -> _Token:
        token, self._next = self._next, next(self._tokens)
        return token

    def _expect(self, symbol: str) -> None:
        if self._next.text != symbol:
            raise self._unexpected(f"'{symbol}'")
        self._take()

    def _unexpected(self, wanted: str) -> ScriptError:
        found = "the end" if self._next.kind == "end" else shown(self._next.text)
        return self._error(f"expected {wanted} but found {found}")

    def _error(self, cause: str) -> ScriptError:
        return ScriptError(f"{cause}, at column {self._next.column} of the script {shown(self._source)}")
