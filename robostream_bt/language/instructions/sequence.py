"""Cuts a sentence into clauses, and puts them in the order in which they are to be done."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from robostream_bt.errors import InputError
from robostream_bt.language.grammar import Parser
from robostream_bt.language.instructions import prohibitions
from robostream_bt.language.instructions.clauses import (
    UNSAID,
    Approach,
    Arrange,
    Clause,
    Cover,
    Likewise,
    OpenOrClose,
    Press,
    Put,
    Stack,
    Take,
    Turn,
    Uncover,
    Where,
)
from robostream_bt.language.instructions.conditions import Condition, branches
from robostream_bt.language.instructions.rules import grammar_of
from robostream_bt.language.noun_phrase import preferring
from robostream_bt.language.open_nouns import model_hint, with_open_nouns
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import NotUnderstoodError, Word, is_unknown, quote, read_words
from robostream_bt.memory import World, inventory
from robostream_bt.relations import Predicates

_SHOWN = 8  # words that a message quotes
_Repeatable = Put | Cover | Take | Uncover | Turn | Press | OpenOrClose
_BREAKS = frozenset({"stop", "then", "first", "after", "before"})


@dataclass(frozen=True)
class ReadClause:
    """One clause.

    Attributes:
        readings: what it may mean, the likeliest first.
        marks: what the words around it say of its turn, such as "and", "then" or "before".
        topic: the clause that was spoken just before it, where that is done after it.
        condition: it applies only if that comes out as ``wanted``.
    """

    text: str
    readings: tuple[Clause, ...]
    marks: frozenset[str]
    topic: Clause | None = None
    condition: Condition | None = None
    wanted: bool = True

    @property
    def waits(self) -> bool:
        """Whether what comes before it must be finished first."""
        return bool(self.marks & _BREAKS)


def read_clauses(text: str, world: World) -> list[ReadClause]:
    """The clauses in order of doing. NotUnderstoodError unless they take up every word."""
    words, forbidden = _words_of(text, world)
    if forbidden and not any(word.text.isalnum() for word in words):
        raise InputError("the sentence says only what to leave alone; say what to do as well")
    clauses: list[ReadClause] = []
    for branch in branches(words, Parser(grammar_of(world.predicates), words)):
        first, *rest = _clauses_in(branch.words, world)
        condition = branch.condition
        if (
            condition
            and condition.trailing
            and rest
            and branch.wanted
            and not isinstance(first.readings[0], Take)
        ):
            raise NotUnderstoodError(
                f"cannot tell how much depends on {condition.text}; say the condition first"
            )
        first = replace(first, marks=first.marks | {"then"})
        clauses += [replace(part, condition=condition, wanted=branch.wanted) for part in (first, *rest)]
    return clauses


def _clauses_in(words: Sequence[Word], world: World) -> list[ReadClause]:
    parser = Parser(grammar_of(world.predicates), words)
    cutter = _Cutter(parser, words, world.predicates)
    for start in (end for begin, _ in parser.read("link", 0) for end, _ in parser.read("preface", begin)):
        if (parts := cutter.cut(start, None)) and _is_first_storey(parts[0].readings[0]):
            return _in_order(_spelled_out(parts))
    if parts := cutter.cut(0, None):
        return _in_order(_spelled_out(parts))
    raise _refusal(words, parser.reached, world)


def read_prohibitions(text: str, world: World) -> list[Selector]:
    """What the sentence says is not to be touched. ``read_clauses`` passes over those words."""
    return _words_of(text, world)[1]


def _words_of(text: str, world: World) -> tuple[list[Word], list[Selector]]:
    vocabulary = {
        *grammar_of(world.predicates).vocabulary,
        *prohibitions.grammar_of(world.predicates).vocabulary,
    }
    words = read_words(text, world.cell, vocabulary, [it.name for it in world.things.values() if it.renamed])
    if any(thing.names for thing in world.things.values()):
        words = with_open_nouns(words, vocabulary)
    return prohibitions.without_prohibitions(words, world.predicates)


class _Cutter:
    def __init__(self, parser: Parser, words: Sequence[Word], own: Predicates) -> None:
        self._parser, self._words, self._own = parser, words, own
        self._dead_ends: set[tuple[int, type | None]] = set()

    def cut(self, start: int, previous: type | None) -> list[ReadClause] | None:
        """The clauses from here on, each as short as the rest allows."""
        if previous and any(end == len(self._words) for end, _ in self._parser.read("end", start)):
            return []
        if (start, previous) not in self._dead_ends:
            for end, part in self._candidates(start, previous):
                if (rest := self.cut(end, _lends(part.readings[0]))) is not None:
                    return [part, *rest]
        self._dead_ends.add((start, previous))
        return None

    def _candidates(self, start: int, previous: type | None) -> Iterator[tuple[int, ReadClause]]:
        for begin, marks in sorted(self._parser.read("link", start), key=lambda link: -link[0]):
            if previous and not marks:
                continue
            found = [
                pair for pair in self._parser.read("clause", begin) if _may_follow(pair[1], previous, marks)
            ]
            # A tower that is described from its bottom takes in all that may be its further layers.
            # And "with its bowl to the left" is said of the spoon before it is said of a bowl.
            longest = [stop for stop, clause in found if "bottom" in _levels(clause) or _has_tail(clause)]
            for stop in dict.fromkeys((*sorted(longest, reverse=True), *sorted(stop for stop, _ in found))):
                readings = tuple(
                    sorted(preferring(self._own, [it for end, it in found if end == stop]), key=_doubt)
                )
                # "Then B on A" is a clause of its own before it is the last one said of "B on A".
                readings = tuple(c for c in readings if not isinstance(c, Likewise)) or readings
                # "In a square" is a figure, though a square may be a marker.
                readings = tuple(c for c in readings if isinstance(c, Arrange)) or readings
                for end, more in self._parser.read("tail", stop):
                    yield end, ReadClause(quote(self._words[begin:stop]), readings, marks | more)


def _levels(clause: Clause) -> list[str]:
    return [layer.level for layer in clause.layers] if isinstance(clause, Stack) else []


def _has_tail(clause: Clause) -> bool:
    """Whether it ends in words that could pass for a clause, as "one in each" could."""
    part = isinstance(clause, Put | Turn) and any(
        orientation.part for orientation in clause.orientations[-1:]
    )
    return part or (isinstance(clause, Put) and bool(clause.each))


def _doubt(clause: Clause) -> tuple[bool, int, bool]:
    """In doubt, "on top" in a tower and "pointing left" say how a thing is to end, not which is meant.

    But "lift the cube on the shelf" says which cube.
    """
    layers = clause.layers if isinstance(clause, Stack) else ()
    told = sum(layer.level != "next" or layer.on is not None for layer in layers)
    told += len(clause.orientations) if isinstance(clause, Put | Turn) else 0
    return not (isinstance(clause, Take) and clause.lifts), -told, _lends(clause) is Stack


def _is_first_storey(clause: Clause) -> bool:
    """Whether it spells out how to "build a tower", as "A on B" does and "A and B on the target" does not."""
    one = (
        isinstance(clause, Put | Stack)
        and clause.things is not None
        and clause.things.is_description
        and not clause.things.several
    )
    return one and isinstance(clause, Put | Stack) and any(where.target for where in clause.places)


def _lends(clause: Clause) -> type:
    """The kind of clause that may borrow this one's verb."""
    return Put if isinstance(clause, Stack) and clause.places and not clause.layers else type(clause)


def _may_follow(clause: Clause, previous: type | None, marks: frozenset[str]) -> bool:
    if isinstance(clause, Likewise) and clause.verbless:
        return previous is not None and issubclass(previous, _Repeatable | Likewise) and "then" in marks
    if isinstance(clause, Put) and clause.verbless and previous and _is_vague(clause.places[0]):
        return False  # In "A on the plate and B to the right", it is open of what.
    if isinstance(clause, Put | Cover) and clause.verbless:
        return type(clause) is (previous or Put) and not marks & {"after", "before"}
    if isinstance(clause, Put) and clause.places[0].relation == "within":
        return previous in (OpenOrClose, Approach)
    if clause.things == UNSAID:
        return previous is Take or (previous is Put and _goes_further(clause))
    return "with" not in marks


def _is_vague(where: Where) -> bool:
    return where.relation == "moved" and where.length is None


def _goes_further(clause: Clause) -> bool:
    """As the last words of "move it 5 cm to the left, then 2 cm to the front" do."""
    return isinstance(clause, Put) and clause.things == UNSAID and clause.places[0].relation == "moved"


def _spelled_out(parts: list[ReadClause]) -> list[ReadClause]:
    """Replace "do the same with B" by the clause before it, said of B."""
    for index, part in enumerate(parts):
        if isinstance(likewise := part.readings[0], Likewise):
            model = parts[index - 1].readings[0]
            # "Put A on the target, then B" may put B on the target or on A.
            unclear = isinstance(model, Put) and likewise.verbless and model.places[0].relation != "in"
            if not index or unclear or not isinstance(model, _Repeatable):
                raise NotUnderstoodError(f"cannot tell what is to be done with {part.text}")
            again = replace(model, things=likewise.things)
            parts[index] = replace(part, readings=(again,), marks=part.marks | {"then"})
        elif index and isinstance(model := parts[index - 1].readings[0], Put):
            parts[index] = replace(part, readings=tuple(_with_verb_of(model, c) for c in part.readings))
    return [each for part in parts for each in _one_by_one(part)]


def _with_verb_of(model: Put, clause: Clause) -> Clause:
    """In "push A to the target and B next to it", B is pushed too."""
    if isinstance(clause, Put) and (clause.verbless or _goes_further(clause)):
        return replace(clause, pushed=model.pushed, leaning=model.leaning)
    return clause


def _one_by_one(part: ReadClause) -> list[ReadClause]:
    """Buttons are pressed in the order in which they are listed."""
    clause = part.readings[0]
    if not (isinstance(clause, Press) and clause.things.listed):
        return [part]
    first, *rest = (replace(part, readings=(Press(item),)) for item in clause.things.listed)
    return [first, *(replace(later, marks=frozenset({"and"})) for later in rest)]


def _in_order(parts: list[ReadClause]) -> list[ReadClause]:
    runs: list[list[ReadClause]] = []  # of clauses that are joined by "and" alone
    for part in parts:
        if not runs or part.waits or (_is_fronted(runs[-1][0], len(runs) == 1) and part.marks == {"comma"}):
            runs.append([])
        runs[-1].append(part)
    order: list[list[ReadClause]] = []
    position = 0
    for index, run in enumerate(runs):
        earlier = runs[index - 1][0] if index else None
        if earlier and _is_fronted(earlier, index == 1):
            jumps = "before" in earlier.marks
        else:
            jumps = "first" in run[0].marks and "then" not in run[0].marks
            jumps |= "after" in run[0].marks and not _is_fronted(run[0], not index)
        topic = earlier.readings[0] if earlier and jumps else None
        first = replace(run[0], marks=run[0].marks | {"then"}, topic=topic)
        position = position if jumps else len(order)
        order.insert(position, [first, *run[1:]])
    if _is_fronted(runs[-1][0], len(runs) == 1):
        raise NotUnderstoodError(
            f"nothing is said to come before or after {runs[-1][0].text}; is a comma missing?"
        )
    return [part for run in order for part in run]


def _is_fronted(part: ReadClause, opens: bool) -> bool:
    """Whether it is the A of "after A, B" or "before A, B"."""
    return bool(part.marks & {"after", "before"}) and (opens or bool(part.marks & {"stop", "then", "and"}))


def _refusal(words: Sequence[Word], reached: int, world: World) -> NotUnderstoodError:
    unknown = [word for word in words if is_unknown(word, grammar_of(world.predicates).vocabulary)]
    if unknown:
        listed = list(dict.fromkeys(repr(word.text) for word in unknown))[:_SHOWN]
        start = words.index(unknown[0])
        cause = f"cannot understand {', '.join(listed)} in {quote(words[max(start - 2, 0) : start + _SHOWN])}"
        if any("stranger" in word.classes for word in unknown):
            cause += f" ({inventory(world)}){model_hint(world)}"
    elif rest := quote(words[reached : reached + _SHOWN]).strip("'"):
        cause = f"cannot understand '{rest}'"
        cause += f" after {quote(words[max(reached - _SHOWN, 0) : reached])}" if reached else ""
    else:
        cause = f"something is missing after {quote(words[-_SHOWN:])}"
    return NotUnderstoodError(
        f"{cause}. Say what to do, as in 'put the red cube on the target' or 'turn the mug upside down', "
        "or configure a model to read it"
    )
