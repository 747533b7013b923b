"""Groot2's monitor protocol: the tree and its statuses, as BehaviorTree.CPP's Groot2Publisher serves them."""

from __future__ import annotations

import re
import struct
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement

from robostream_bt.engine.markup import serialised
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.runs.journal import Journal, Record

if TYPE_CHECKING:
    import zmq

_PROTOCOL = b"\x02"
_HEADER_SIZE = 6  # the protocol, the kind of request, and four bytes that the client chose
_LONGEST_REQUEST = 65536  # bytes
_CODES = {"IDLE": 0, "RUNNING": 1, "SUCCESS": 2, "FAILURE": 3, "SKIPPED": 4}
_IDLE_AFTER = 10  # plus a code: idle now, and that before
_MAX_NODES = 0xFFFF  # a node's number has 16 bits
#: Replies about what is never there: hooks to list, remove or disable, and blackboards (as MessagePack).
_NOTHING = {b"D": [b"[]"], b"A": [], b"X": [], b"B": [b"\x80"]}
_HOOKS = (b"I", b"R", b"U")
_XML_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


class _Statuses:
    """One tree and a code for each node. The tick's thread writes single codes, so no lock is needed."""

    def __init__(self, nodes: Sequence[Record]) -> None:
        self.nodes, self.identity = nodes[:_MAX_NODES], uuid.uuid4().bytes
        self._codes = {node["path"]: 0 for node in self.nodes}

    def change(self, path: str, status: str) -> None:
        if (before := self._codes.get(path)) is None:
            return
        if status != "IDLE":
            self._codes[path] = _CODES[status]
        elif 0 < before < _IDLE_AFTER:
            self._codes[path] = _IDLE_AFTER + before

    def packed(self) -> bytes:
        return b"".join(struct.pack("<HB", *entry) for entry in enumerate(self._codes.values(), 1))


class _Monitor:
    def __init__(self) -> None:
        self._tree: _Statuses | None = None

    def take(self, record: Record) -> None:
        if record["type"] == "tree":
            self._tree = _Statuses(record["nodes"])
        elif record["type"] == "node" and self._tree is not None:
            self._tree.change(record["path"], record["status"])

    def answer(self, header: bytes) -> list[bytes]:
        tree, kind = self._tree, header[1:2]
        if len(header) != _HEADER_SIZE:
            return [b"error", b"a request starts with a header of 6 bytes"]
        if tree is None:
            return [b"error", b"the run has not started yet"]
        reply = _PROTOCOL + header[1:] + tree.identity
        if kind == b"T":
            return [reply, _tree_xml(tree.nodes).encode()]
        if kind == b"S":
            return [reply, tree.packed()]
        if kind in _NOTHING:
            return [reply, *_NOTHING[kind]]
        if kind in _HOOKS:
            return [b"error", b"this port only watches; set breakpoints with 'robostream inspect'"]
        return [b"error", b"only the tree and its statuses are served"]


def _tree_xml(nodes: Sequence[Record]) -> str:
    """A block for each call of a subtree. A macro is shown as one too, since an action has no children."""
    root = Element("root", BTCPP_format="4")
    parents = [SubElement(root, "BehaviorTree", ID="MainTree", _fullpath="")]
    models: dict[tuple[str, str], set[str]] = {}
    for index, node in enumerate(nodes):
        del parents[node["depth"] + 1 :]
        has_children = index + 1 < len(nodes) and nodes[index + 1]["depth"] > node["depth"]
        calls = has_children and node["kind"] not in ("Control", "Decorator")
        id = node["id"] if calls or _XML_NAME.fullmatch(node["id"]) else "_" + node["id"].encode().hex()
        ports = {name: value for name, value in node["ports"].items() if _XML_NAME.fullmatch(name)}
        models.setdefault(("SubTree" if calls else node["kind"], id), set()).update(ports)
        own = {"name": node["name"], "_uid": str(index + 1)}
        if calls:
            call = {"ID": id, "_fullpath": node["path"]}
            SubElement(parents[-1], "SubTree", ports | own | call)
            parents.append(SubElement(root, "BehaviorTree", call))
        else:
            parents.append(SubElement(parents[-1], id, ports | own))
    section = SubElement(root, "TreeNodesModel")
    for (kind, id), names in models.items():
        model = SubElement(section, kind, ID=id)
        for name in sorted(name for name in names if not name.startswith("_")):
            SubElement(model, "inout_port", name=name)  # the journal does not say which way a port goes
    return serialised(root)


@contextmanager
def serving(journal: Journal, port: int, host: str = "127.0.0.1") -> Iterator[int]:
    """Answer Groot2 from a thread while the block lasts. Gives the port, which is a free one for 0."""
    try:
        import zmq
    except ImportError:
        raise ComponentError("--groot needs pyzmq; in the source folder: pip install '.[groot]'") from None
    if not 0 <= port <= 0xFFFF:
        raise InputError(f"{port} is no port; give --groot one from 1 to 65535, such as 1667")
    context, monitor = zmq.Context(), _Monitor()
    socket = context.socket(zmq.REP)
    socket.linger, socket.maxmsgsize = 0, _LONGEST_REQUEST
    try:
        socket.bind(f"tcp://{host}:{port or '*'}")
    except zmq.ZMQError as error:
        context.destroy()
        cause = f"cannot serve Groot2 on {host}:{port}: {zmq.strerror(error.errno or 0)}"
        raise InputError(f"{cause}; give --groot another port") from None
    bound = int(socket.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
    journal.subscribe(monitor.take)
    thread = threading.Thread(target=_serve, args=(socket, monitor), name="groot", daemon=True)
    thread.start()
    try:
        yield bound
    finally:
        context.term()
        thread.join()


def _serve(socket: zmq.Socket[bytes], monitor: _Monitor) -> None:
    import zmq

    with socket:
        try:
            while True:
                socket.send_multipart(monitor.answer(socket.recv_multipart()[0]))
        except zmq.ContextTerminated:
            return
