import socket
import sys

import pytest
import zmq
from btview.client import Groot2Client

from robostream_bt.catalogue import EXECUTIVE_TREE, GOAL_KEYS, node_registry
from robostream_bt.engine import Tree, load_tree
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.inspector.groot import serving
from robostream_bt.runs.journal import Journal

PATIENCE = 20_000  # ms
NAME = '<b> & "x"'
TREE = """<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence name="&lt;b&gt; &amp; &quot;x&quot;">
<AlwaysSuccess name="first"/><Sleep name="wait" msec="1000"/><PlaceOn object="red cube" on="table"/>
</Sequence></BehaviorTree></root>"""


@pytest.fixture
def served():
    journal = Journal()
    with serving(journal, 0) as port:
        client = Groot2Client(port=port, timeout_ms=PATIENCE)
        yield journal, client
        client.close()


def follow(journal, file):
    tree = Tree(load_tree(file, node_registry(()), given=list(GOAL_KEYS)), clock=lambda: 0.0)
    journal.write("tree", nodes=tree.describe())
    tree.subscribe(lambda path, status, text: journal.write("node", path=path, status=status.name))
    return tree


@pytest.fixture
def tree(served, tmp_path):
    (tmp_path / "tree.xml").write_text(TREE)
    return follow(served[0], tmp_path / "tree.xml")


def ask(client, *parts):
    with zmq.Context() as context, context.socket(zmq.REQ) as request:
        request.linger, request.rcvtimeo = 0, PATIENCE
        request.connect(f"tcp://127.0.0.1:{client.port}")
        request.send_multipart(parts)
        return request.recv_multipart()


def shown(client):
    return [(node.name, len(node.children)) for node in client.fetch_tree().walk()]


def test_btview_gets_the_executives_tree_with_each_call_of_a_subtree_in_its_place(served):
    journal, client = served
    nodes = follow(journal, EXECUTIVE_TREE).nodes
    assert shown(client) == [(node.name, len(node.children)) for node in nodes]
    assert [node.uid for node in client.fetch_tree().walk()] == list(range(1, len(nodes) + 1))


def test_a_macro_shows_its_nodes_and_markup_in_a_name_stays_text(served, tree):
    assert shown(served[1]) == [(node.name, len(node.children)) for node in tree.nodes]
    assert shown(served[1])[0] == (NAME, 3)


def test_btview_sees_statuses_and_what_an_idle_node_last_was(served, tree):
    def states():
        return [state for _, state in sorted(served[1].poll().statuses.items())[:4]]

    tree.tick()
    assert [state.status.name for state in states()] == ["RUNNING", "SUCCESS", "RUNNING", "IDLE"]
    tree.halt()
    assert {state.status.name for state in states()} == {"IDLE"}
    assert [state.previous.name for state in states()[:3]] == ["RUNNING", "SUCCESS", "RUNNING"]


def test_another_tree_has_another_identity(served, tree):
    journal, client = served
    client.poll()
    first = client.tree_uuid
    follow(journal, EXECUTIVE_TREE)
    client.poll()
    assert client.tree_uuid != first


@pytest.mark.parametrize("parts", [[b""], [b"junk"], [b"\x02?abcd"], [b"\xff" * 999, b"", b"x"]])
def test_junk_gets_an_error_and_the_server_carries_on(served, tree, parts):
    assert ask(served[1], *parts)[0] == b"error"
    assert len(served[1].poll().statuses) == len(tree.nodes)


def test_a_hook_is_refused_and_none_is_listed(served, tree):
    error, why = ask(served[1], b"\x02Iabcd", b'{"uid": 1}')
    assert (error, b"robostream inspect" in why) == (b"error", True)
    header, hooks = ask(served[1], b"\x02Dabcd")
    assert (header[:6], len(header), hooks) == (b"\x02Dabcd", 22, b"[]")


def test_a_request_before_the_tree_is_told_so(served):
    assert ask(served[1], b"\x02Tabcd") == [b"error", b"the run has not started yet"]


def test_a_port_in_use_is_bad_input():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(InputError, match="in use; give --groot another port"),
        serving(Journal(), taken.getsockname()[1]),
    ):
        pass


def test_without_pyzmq_the_remedy_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "zmq", None)
    with pytest.raises(ComponentError, match=r"pip install '\.\[groot\]'"), serving(Journal(), 0):
        pass
