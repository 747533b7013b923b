"""Puts a question to the operator, who may be at the terminal or send the answer as a command."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from robostream_bt.execution.context import Context, Operator
from robostream_bt.runs.inbox import Waiting

YES, NO = "yes", "no"
_ASKINGS = 3  # how often a question is put before unclear answers count as none


def ask(
    context: Context,
    question: str,
    allowed: Sequence[str],
    seconds: float = 0.0,
    moot: Callable[[], bool] = lambda: False,
    motion: str | None = None,
) -> Waiting[str | None]:
    """An allowed answer; or None if none came within ``seconds`` (0 is for ever), or once ``moot``.

    With none ``allowed``, any words are an answer. ``motion`` is what a yes would allow.
    """
    prompt = f"{question} [{'/'.join(allowed)}]" if allowed else question
    for _ in range(_ASKINGS):
        with context.control.asking(question, allowed, motion):
            context.tell(prompt)
            reply = yield from _listen(context, prompt, seconds, moot)
        if reply is None:
            return None
        if (answer := meant(reply, allowed) if allowed else reply.strip() or None) is not None:
            return answer
    return None


def approval(context: Context, what: str, motion: str | None = None) -> Waiting[bool]:
    """Whether the robot may go on. Silence is no consent. Turning approvals off is, but not after a no.

    ``motion`` is what a no is remembered by, where ``what`` is only one way to make it.
    """
    control, motion = context.control, motion or what
    if not control.needs_yes(motion):
        return True
    if context.operator is None and not context.attended and context.journal.directory:
        context.tell(f"waiting for: robostream control {context.journal.directory} answer yes")
    answer = yield from ask(
        context, f"{what}?", (YES, NO), 0.0, lambda: not control.needs_yes(motion), motion
    )
    if answer is None and not control.needs_yes(motion):
        return True
    control.declined = control.declined - {motion} if answer == YES else control.declined | {motion}
    control.publish()
    context.journal.write("answer", question=f"{what}?", answer=answer, by_default=False)
    return answer == YES


def meant(reply: str, allowed: Sequence[str]) -> str | None:
    """The one answer that the reply is, or begins."""
    reply = reply.strip().lower()
    exact = [answer for answer in allowed if answer.lower() == reply]
    fitting = exact or [answer for answer in allowed if reply and answer.lower().startswith(reply)]
    return fitting[0] if len(fitting) == 1 else None


def _listen(context: Context, prompt: str, seconds: float, moot: Callable[[], bool]) -> Waiting[str | None]:
    inbox, withdrawn = context.inbox, threading.Event()
    consult = partial(_consult, context.operator or _nobody, prompt, withdrawn, seconds)
    try:
        with closing(inbox.fetch("operator", consult)) as job:
            while context.control.answer is None and not moot():
                yield next(job)
            next(job)  # The terminal may have replied too, during a pause.
    except StopIteration as replied:
        sent = context.control.answer
        return sent if replied.value is None or meant(sent or "", (YES, NO)) == NO else replied.value
    finally:
        withdrawn.set()
    return context.control.answer


def _consult(operator: Operator, prompt: str, withdrawn: threading.Event, seconds: float) -> str | None:
    timer = threading.Timer(seconds, withdrawn.set)
    if seconds > 0:
        timer.start()
    try:
        return operator(prompt, withdrawn)
    finally:
        timer.cancel()


def _nobody(_prompt: str, withdrawn: threading.Event) -> None:
    withdrawn.wait()
