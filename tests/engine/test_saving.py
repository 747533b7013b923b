import json
from fractions import Fraction

import pytest

from engine.support import RUNNING, SUCCESS, Clock, play, results, subtree
from robostream_bt.engine import Action, Sequence, Sleep, Tree
from robostream_bt.errors import InputError

BUSY = """
<Sequence>
  <Script code="total := 0"/>
  <Repeat num_cycles="2">
    <SequenceWithMemory>
      <RunOnce><Play letters="RS"/></RunOnce>
      <Parallel><Play letters="RS"/><SubTree ID="Sum" total="{=}"/></Parallel>
      <ForceSuccess><TryCatch><Play letters="RF"/><Play letters="RRS"/></TryCatch></ForceSuccess>
      <IfThenElse><Play letters="SF"/><Play letters="RS"/><Play letters="RRS"/></IfThenElse>
    </SequenceWithMemory>
  </Repeat>
  <RecoveryNode number_of_retries="2"><Play letters="RFRFS"/><Play letters="RS"/></RecoveryNode>
</Sequence>"""
SUM = subtree("Sum", '<LoopInt queue="1;2;3" value="{n}"><Play letters="RS" _post="total += n"/></LoopInt>')


def through_json(tree, **options):
    return json.loads(json.dumps(tree.save(**options), allow_nan=False))


def test_a_tree_reloaded_after_every_tick_runs_as_one_that_never_was(load):
    steady, reloaded, status = load(BUSY, SUM), load(BUSY, SUM), RUNNING
    while status is RUNNING:
        status = steady.tick()
        saved, reloaded = through_json(reloaded), load(BUSY, SUM)
        reloaded.restore(saved)
        assert (reloaded.tick(), reloaded.save()) == (status, steady.save())
    assert (status, reloaded.blackboard["total"]) == (SUCCESS, 12)


def test_a_running_action_that_saves_nothing_starts_again_and_finished_ones_do_not():
    class Move(Action):
        def on_start(self):
            self.services.append("started")
            return RUNNING

    starts = []
    before, after = (Tree(Sequence(play("S!"), Move()), services=starts) for _ in range(2))
    before.tick()
    after.restore(through_json(before))
    assert (after.tick(), starts) == (RUNNING, ["started", "started"])


def test_a_timer_keeps_its_time_left_on_another_clock():
    old_clock, new_clock = Clock(100), Clock(5)
    before, after = Tree(Sleep(msec=3000), clock=old_clock), Tree(Sleep(msec=3000), clock=new_clock)
    before.tick()
    old_clock.seconds = 102
    after.restore(through_json(before))
    seen = ""
    for new_clock.seconds in (5.9, 6.0):
        seen += results(after, 1)
    assert seen == "RS"


def test_a_value_that_is_no_json_is_listed_as_unsaved():
    tree = Tree(play("S"), blackboard={"share": Fraction(1, 3), "count": 2})
    assert through_json(tree)["unsaved"] == [{"scope": "", "key": "share"}]


def test_encode_and_decode_carry_other_values():
    after = Tree(play("S"))
    after.restore(
        through_json(Tree(play("S"), blackboard={"share": Fraction(1, 3)}), encode=str), decode=Fraction
    )
    assert after.blackboard["share"] == Fraction(1, 3)


def test_the_state_of_another_tree_is_refused():
    with pytest.raises(InputError, match="other nodes"):
        Tree(Sequence(play("S"))).restore(Tree(play("S")).save())


def test_damaged_state_is_refused():
    with pytest.raises(InputError, match="damaged"):
        Tree(play("S")).restore(Tree(play("S")).save() | {"blackboards": None})
