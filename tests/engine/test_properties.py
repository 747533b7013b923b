"""Whatever the text, a parser gives a result or a located error, and nothing else."""

import contextlib

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.support import IDLE, document, subtree
from robostream_bt.engine import Blackboard, InvalidTree, NodeError, Registry, Tree, check_tree, load_tree
from robostream_bt.engine.model import CONDITIONS
from robostream_bt.engine.script import ScriptError, parse_script

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)

OPERANDS = st.sampled_from(["a", "b", "@a", "0", "2", "0.5", "1e308", "0xFF", "true", "'x'", "'3'", "''"])
SYMBOLS = st.sampled_from(
    ["+", "-", "*", "/", "..", "&", "|", "^", "&&", "||", "==", "<", ">=", ":=", "=", "+="]
)
EXPRESSIONS = st.recursive(
    OPERANDS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, SYMBOLS, inner)
        | st.builds("{}{}".format, st.sampled_from("-!~"), inner)
        | st.builds("({} ? {} : {})".format, inner, inner, inner)
    ),
    max_leaves=8,
)
SCRIPTS = EXPRESSIONS | st.lists(OPERANDS | SYMBOLS | st.sampled_from("()?:;'")).map("".join) | st.text()
VALUES = st.sampled_from(
    ["1", "2", "-1", "", "{a}", "{b}", "{=}", "{@a}", "{}", "true", "1;2", "a := 1", "RUNNING"]
)
MODELS = Registry().models()


@st.composite
def elements(draw, depth=2):
    """A built-in node with about the right ports and children, or a call of a subtree."""
    if draw(st.integers(0, 9)) == 9:
        return f'<SubTree ID="A" {draw(st.sampled_from(["a", "_autoremap", "_while"]))}="{draw(VALUES)}"/>'
    model = draw(st.sampled_from([model for model in MODELS if depth or model.child_count[0] == 0]))
    names = [name for name, port in model.ports.items() if port.required or draw(st.booleans())]
    names += draw(st.lists(st.sampled_from(CONDITIONS), max_size=draw(st.integers(0, 3)) // 3))
    attributes = " ".join(f'{name}="{draw(VALUES)}"' for name in names)
    fewest, most = model.child_count
    children = draw(st.lists(elements(depth - 1), min_size=fewest, max_size=3 if most is None else most))
    return f"<{model.node_id} {attributes}>{''.join(children)}</{model.node_id}>\n"


DOCUMENTS = st.builds(lambda body: document(body, subtree("A", '<Sleep msec="{a}"/>')), elements())


@st.composite
def damaged_documents(draw):
    text = draw(DOCUMENTS)
    start = draw(st.integers(0, len(text)))
    splice = draw(st.text("<>/&\"'=!-?[] \n{}", max_size=4) | st.text(max_size=4))
    return text[:start] + splice + text[start + draw(st.integers(0, 6)) :]


@seeded
@given(SCRIPTS)
def test_a_script_gives_a_value_or_an_error_that_quotes_it(source):
    try:
        outcome = parse_script(source).run(Blackboard({"a": 3}))
    except ScriptError as error:
        outcome = error
    assert isinstance(outcome, int | float | str) or "the script" in str(outcome)


@seeded
@given(damaged_documents() | st.text())
def test_every_problem_of_any_text_lies_on_one_of_its_lines(write, text):
    path = write(text)
    for problem in check_tree(path, Registry()):
        assert problem.file == str(path)
        assert "\0" in text or 1 <= problem.line <= len(text.splitlines()) + 1


@seeded
@given(DOCUMENTS)
def test_a_tree_is_refused_by_the_checker_or_else_ticks_and_halts_cleanly(write, text):
    path = write(text)
    try:
        tree = Tree(load_tree(path, Registry()), clock=lambda: 0, blackboard={"a": 1, "b": "2"})
    except InvalidTree as invalid:
        refused = invalid.problems
    else:
        with contextlib.suppress(NodeError):
            tree.tick()
            tree.tick()
            tree.halt()
        assert {node.state for node in tree.nodes} == {IDLE}
        return
    assert set(refused) <= set(check_tree(path, Registry()))
