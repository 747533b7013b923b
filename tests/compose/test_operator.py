"""Asking the operator."""

import os
import sys
import threading

import pytest

from robostream_bt.cli.operator import terminal_operator

ASK = '<AskOperator question="Go on?"/>'


def saying(*replies):
    remaining = list(replies)
    return lambda question, withdrawn: remaining.pop(0)


def silent(question, withdrawn):
    withdrawn.wait()


@pytest.mark.parametrize(("reply", "status"), [("Y\n", "success"), ("no", "failure")])
def test_yes_succeeds_and_no_fails(play, reply, status):
    assert play(ASK, operator=saying(reply)).result.status == status


def test_an_unclear_reply_is_asked_for_again(play):
    ask = '<AskOperator question="Which?" choices="red; rose" answer="{paint}"/><Tell message="{paint}"/>'
    assert play(ask, operator=saying("r", "ro")).told == ["rose"]


def test_the_answer_comes_through_the_inbox_and_is_journalled(play):
    records = play(ASK, operator=saying("yes")).records
    (answer,) = (record for record in records if record["type"] == "answer")
    arrived = [name for r in records if r["tick"] == answer["tick"] for _, name, _ in r.get("jobs", ())]
    assert (answer["answer"], arrived) == ("yes", ["operator"])


def test_with_nobody_to_ask_and_no_default_the_node_fails(play):
    assert "there is no terminal or operator to answer 'Go on?'" in play(ASK).result.reason


@pytest.mark.parametrize("operator", [None, silent])
def test_without_an_answer_the_default_stands(play, operator):
    outcome = play('<AskOperator question="Go on?" default="yes" msec="1"/>', operator=operator)
    assert outcome.result.status == "success"


def test_the_tree_ticks_on_while_it_waits_and_a_halt_withdraws_the_question(play):
    returned = threading.Event()

    def operator(question, withdrawn):
        withdrawn.wait()
        returned.set()

    ticks = '<Repeat num_cycles="5"><AlwaysSuccess/></Repeat>'
    outcome = play(f'<Parallel success_count="1">{ASK}{ticks}</Parallel>', operator=operator)
    assert outcome.result.status == "success"
    assert returned.wait(30)


def test_what_the_operator_changed_is_seen_afterwards(play):
    def disturb(run, record):
        if record["type"] == "answer":
            run.executive.context.backend.step_finished(99)

    outcome = play(
        ASK,
        '<Holds relation="clear(red cube)"/>',
        operator=saying("yes"),
        listen=disturb,
        disturbance="{after_step: 99, move: green, to: [0.62, 0.2]}",
    )
    assert outcome.result.status == "success"


def test_the_terminal_gives_the_line_that_is_typed(monkeypatch):
    keyboard, terminal = os.openpty()

    class Typist(threading.Event):
        def is_set(self):
            return not os.write(keyboard, b"yes\n")

    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert terminal_operator()("Go on?", Typist()) == "yes\n"
    os.close(keyboard)
