"""Checks of a user's own predicates: as they are loaded, and of what their functions give."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from robostream_bt.errors import InputError, RobostreamError, choices
from robostream_bt.relations.builtin import BUILT_IN
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.predicate import Predicate, Predicates, Region


def by_name(declared: Iterable[Predicate]) -> Predicates:
    """A user's own predicates. InputError if a name is taken, or one excludes what there is not."""
    own: dict[str, Predicate] = {}
    for predicate in declared:
        if taken := BUILT_IN.get(predicate.name):
            raise InputError(f"{taken.form} is built in, and says that {taken.meaning}; rename yours")
        if own.setdefault(predicate.name, predicate) is not predicate:
            raise InputError(f"two predicates are named '{predicate.name}'; rename one")
    known = {**BUILT_IN, **own}
    for predicate, form in ((each, form) for each in own.values() for form in each.excluded):
        name = form.partition("(")[0]
        if name not in known:
            raise InputError(
                f"{predicate.form} excludes '{name}', which is no relation; {choices(name, known)}"
            )
        if form.count(",") + 1 != known[name].arity:
            raise InputError(f"{predicate.form} excludes {form}; write that as {known[name].form}")
    return own


def guarded(predicate: Predicate) -> Predicate:
    """The predicate with functions whose faults are errors that name it, and the line at fault."""
    truths = (bool, np.bool_, type(None), Finding)
    test = _guard(f"the test of {predicate.form}", predicate.test, truths, "True, False or None")
    region = predicate.region and _guard(
        f"the region of {predicate.form}", predicate.region, (Region,), "a Region"
    )
    return replace(predicate, test=test, region=region)


def _guard(
    name: str, function: Callable[..., Any], kinds: tuple[type, ...], wanted: str
) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            result = function(*arguments)
        except Exception as error:  # a user's function can raise anything
            ours, *theirs = traceback.extract_tb(error.__traceback__)
            frame = [ours, *(each for each in theirs if each.filename == theirs[0].filename)][-1]
            fault = f"{name} raised {type(error).__name__}: {error}"
            raise RobostreamError(f"{frame.filename}:{frame.lineno}: {fault}") from error
        if not isinstance(result, kinds):
            raise RobostreamError(f"{name} must give {wanted}, not a {type(result).__name__}")
        return result

    return call
