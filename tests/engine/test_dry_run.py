import pytest

from engine.support import FAILURE, RUNNING, SUCCESS, document, subtree
from robostream_bt.engine import dry_run, read_leaves
from robostream_bt.errors import InputError

MODELS = '<TreeNodesModel><Action ID="Act"/><Condition ID="Check"/></TreeNodesModel>'


@pytest.fixture
def run(write, registry):
    def run(body, leaves, rest=MODELS, **options):
        return dry_run(
            write(document(body, rest)), registry, read_leaves(write(leaves, "leaves.json")), **options
        )

    return run


def test_the_trace_has_each_tick_and_halt_of_a_leaf(run):
    body = '<ReactiveSequence><Check name="Is Clear"/><Act name="move-arm"/></ReactiveSequence>'
    result = run(body, '{"Is Clear": ["SUCCESS", "FAILURE"], "move-arm": ["RUNNING"]}')
    expected = ["Is Clear:SUCCESS", "move-arm:RUNNING", "Is Clear:FAILURE", "move-arm:HALTED"]
    assert (result.status, result.trace) == (FAILURE, expected)


def test_a_registered_leaf_is_scripted_and_not_run(run):
    assert run('<Play letters="!"/>', '{"Play": "success"}').status is SUCCESS


def test_a_subtree_can_be_scripted_as_a_whole(run):
    assert run('<SubTree ID="A"/>', '{"A": ["FAILURE"]}', subtree("A", "<Play/>")).trace == ["A:FAILURE"]


def test_time_is_simulated(run):
    assert run('<Sleep msec="3600000"/>', "{}", period=60).ticks == 61


def test_an_endless_tree_stops_at_the_tick_limit(run):
    result = run("<Act/>", '{"Act": ["RUNNING"]}', max_ticks=5)
    assert (result.status, len(result.trace)) == (RUNNING, 5)


def test_a_name_that_fits_no_leaf_is_reported(run):
    assert run("<AlwaysSuccess/>", '{"spare": ["SUCCESS"]}').unused == ["spare"]


@pytest.mark.parametrize(
    ("leaves", "cause"),
    [
        ("{}", r"tree.xml:3: the leaf 'c' has no script"),
        ('{\n"c": ["SUCCESS",\n"SUCESS"]}', r"leaves.json:3: .*did you mean 'SUCCESS'"),
        ('{"c": []}', "at least one status"),
        ('{"c": [["SUCCESS"]]}', "is no status"),
        ('{\n"c": ["RUNNING"]}', r"leaves.json:2: 'c' is a condition"),
        ('["SUCCESS"]', r"leaves.json:1: expected an object from each leaf's name"),
        ("", r"leaves.json:1: expected an object from each leaf's name"),
        ('{"c": ["SUCCESS"', r"leaves.json:1: not valid"),
    ],
)
def test_bad_leaves_are_refused_with_file_line_and_cause(run, leaves, cause):
    with pytest.raises(InputError, match=cause):
        run('<Check name="c"/>', leaves)
