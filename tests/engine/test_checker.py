from fractions import Fraction

import pytest

from engine.support import Play, library, subtree
from robostream_bt.engine import Input, Output, check_tree


class Share(Play):
    ports = (
        Input("part", Fraction, None, parse=Fraction),
        Input("whole", Fraction, None),
        Output("out", Fraction),
    )


@pytest.fixture(autouse=True)
def _with_share(registry):
    registry.add(Share)


def summary(problems):
    return [(problem.line, problem.severity) for problem in problems]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<Sequnce><Play/></Sequnce>", "unknown node 'Sequnce'; did you mean 'Sequence'?"),
        ("<SequenceStar><Play/></SequenceStar>", "format 4 has SequenceWithMemory"),
        ("<Main/>", 'called with <SubTree ID="Main"/>'),
        ("<Action/>", "needs an ID"),
        ('<Decorator ID="Play"/>', "of the kind Action, not Decorator"),
        ('<Play leters="S"/>', "did you mean 'letters'?"),
        ('<Play _skipif="true"/>', "did you mean '_skipIf'?"),
        ('<Play _skipIf="1 +"/>', "_skipIf of Play: expected a value"),
        ("<Play>gently</Play>", "stray text 'gently'"),
        ("<Play><Play/></Play>", "takes no children, but has 1"),
        ("<Inverter><Play/><Play/></Inverter>", "exactly 1 child, but has 2"),
        ("<IfThenElse><Play/></IfThenElse>", "2 to 3 children"),
        ("<Sequence/>", "at least 1 child"),
        ("<Repeat><Play/></Repeat>", "needs the port 'num_cycles'"),
        ('<Double number="2.5"/>', "expected a whole number, not '2.5'"),
        ('<Double number="1" result="out"/>', "such as '{out}'"),
        ('<Play letters="{key"/>', "closing brace"),
        ('<Sleep msec="-1"/>', "from 0 up"),
        ('<Parallel success_count="2"><Play/></Parallel>', "more than its 1 children"),
        ('<Share part="half"/>', "Invalid literal for Fraction"),
        ('<Share whole="1"/>', "a {key} that holds a Fraction"),
        ('<SubTree ID="Mian"/>', "did you mean 'Main'?"),
        ('<SubTree ID="Main"/>', "cycle: Main -> Main"),
        ('<Double number="{n}"/>', "reads {n}, which nothing writes"),
        ('<Script code="n += 1"/>', "reads {n} before anything writes it"),
        (
            '<Sequence><Script code="count := 1"/><Double number="{cuont}"/></Sequence>',
            "did you mean 'count'?",
        ),
        ('<Sequence><Share out="{x}"/><Double number="{x}"/></Sequence>', "Share at line 3 writes Fraction"),
        (
            '<Repeat num_cycles="2"><Sequence><Sleep msec="{n}"/><Play _post="n := 1"/></Sequence></Repeat>',
            "the first to do so is Play at line 3",
        ),
    ],
)
def test_a_mistake_is_one_error_with_its_line_and_cause(check, body, cause):
    (problem,) = check(body)
    assert (problem.line, problem.severity) == (3, "error")
    assert cause in problem.message


@pytest.mark.parametrize(
    "body",
    [
        '<Sequence><Double number="1" result="{n}"/><Play _skipIf="n > 1"/></Sequence>',
        '<Sequence><SetBlackboard output_key="n" value="1"/><Double number="{@n}"/></Sequence>',
        '<Sequence><Play _onSuccess="n := 1; m := n"/><Double number="{m}"/></Sequence>',
        '<LoopInt queue="1;2" value="{n}"><Double number="{n}"/></LoopInt>',
        '<WaitValueUpdate entry="{outside}"><Play/></WaitValueUpdate>',
        '<Sequence><Share whole="{x}"/><Share out="{x}"/></Sequence>',
    ],
)
def test_a_sound_tree_has_no_problem(check, body):
    assert check(body) == []


def test_a_write_that_a_loop_may_bring_first_is_only_a_warning(check):
    branches = '<IfThenElse><Play/><Double number="{n}"/><Script code="n := 1"/></IfThenElse>'
    assert summary(check(f'<Repeat num_cycles="2">{branches}</Repeat>')) == [(3, "warning")]


def test_a_given_key_may_be_read(check):
    assert check('<Double number="{n}"/>', given=["n"]) == []


def test_a_key_that_is_not_passed_to_a_subtree_is_found(check):
    body = '<Sequence><Script code="n := 1"/><SubTree ID="A"/><SubTree ID="A"/></Sequence>'
    (problem,) = check(body, subtree("A", '<Double number="{n}"/>'))
    assert 'n="{n}"' in problem.message


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("", "needs the port 'part'"),
        ('part="1" prat="1"', "no port 'prat'"),
        ('part="half"', "part of A: Invalid"),
    ],
)
def test_a_bad_call_of_a_library_tree_is_the_callers_error(check, registry, write, call, cause):
    tree = subtree("A", '<Share part="{part}"/>', '<input_port name="part"/>')
    registry.add_library(write(library(tree), "library.xml"))
    (problem,) = [problem for problem in check(f'<SubTree ID="A" {call}/>') if problem.severity == "error"]
    assert (problem.file.endswith("tree.xml"), problem.line, cause in problem.message) == (True, 3, True)


def test_allow_unknown_makes_warnings_of_unknown_nodes_and_trees_only(check):
    body = '<Sequence>\n<Far out="{n}"/>\n<SubTree ID="Away"/>\n<Double number="{n}" extra="1"/>\n</Sequence>'
    assert summary(check(body, allow_unknown=True)) == [(4, "warning"), (5, "warning"), (6, "error")]


def test_models_declare_foreign_nodes_and_the_types_of_their_ports(check, write):
    declaration = '<Action ID="Far"><input_port name="speed" type="double"/></Action>'
    models = write(library(f"<TreeNodesModel>{declaration}</TreeNodesModel>"), "models.xml")
    body = '<Sequence>\n<Far/>\n<Far speed="0.5"/>\n<Far speed="fast"/>\n</Sequence>'
    assert summary(check(body, models=[models])) == [(6, "error")]


def test_with_no_main_tree_all_are_checked(write, registry):
    path = write(library(subtree("A", "<Paly/>"), "\n", subtree("B", "<Double/>")))
    assert summary(check_tree(path, registry)) == [(1, "error"), (2, "error")]


def test_a_problem_in_an_included_file_names_that_file(check, write):
    included = write(library("\n", subtree("A", "<Paly/>")), "part.xml")
    (problem,) = check('<SubTree ID="A"/>', '<include path="part.xml"/>')
    assert (problem.file, problem.line) == (str(included), 2)
