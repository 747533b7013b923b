"""What the operator has asked of a run: pauses, breakpoints, approvals, answers and resets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from robostream_bt.engine import Node
from robostream_bt.errors import InputError, choices
from robostream_bt.runs.journal import Journal, Record

#: Each command, and the argument that it takes.
COMMANDS = {
    "pause": "",
    "resume": "",
    "step": "",
    "next": "",
    "halt": "",
    "reset": "",
    "break": "NODE",
    "clear": "NODE",
    "approve": "on|off",
    "answer": "TEXT",
    "say": "TEXT",
}
#: The commands that can let the arm move, each with the key of ``Control.since`` for what it lets go of.
RELEASES = {
    **dict.fromkeys(("resume", "step", "next"), "pause"),
    **{"reset": "interlock", "approve": "approval", "answer": "question"},
}
#: What a session posts before a run, so that nothing moves until the goal's reading has been agreed to.
READ_BACK = "read-back"
LONGEST_ARGUMENT = 8000


def command_line(command: str, argument: str = "", since: int | None = None) -> str:
    """A command as the inbox carries it. Raises InputError.

    ``since`` is the tick from which the sender saw things stand as they do. It is void if they have changed.
    """
    command, argument = command.strip().lower(), " ".join(argument.splitlines())
    if command not in COMMANDS:
        raise InputError(f"there is no command '{command[:40]}'; {choices(command[:40], COMMANDS)}")
    wanted = COMMANDS[command]
    unfit = "|" in wanted and (argument := argument.strip().lower()) not in wanted.split("|")
    if unfit or bool(wanted) != bool(argument.strip()) or len(argument) > LONGEST_ARGUMENT:
        raise InputError(f"'{command}' takes {wanted or 'no argument'}")
    return ("" if since is None else f"@{since} ") + (f"{command} {argument}" if wanted else command)


def read_command(line: str) -> tuple[str, str, str | None]:
    """The command, argument and ``since`` of a ``command_line``."""
    since, _, rest = line[1:].partition(" ") if line.startswith("@") else (None, "", line)
    command, _, argument = rest.partition(" ")
    return command, argument, since


def is_safe_when_late(command: str, argument: str) -> bool:
    """Whether it can only hold the arm back."""
    return command not in RELEASES or (command, argument) == ("approve", "on") or _is_no(command, argument)


def _is_no(command: str, argument: str) -> bool:
    return command == "answer" and argument.strip().lower() in ("n", "no")


class Control:
    """Changes only on the tick's thread, and journals each change.

    Attributes:
        nodes: those that can have a breakpoint.
        at: the path of the node before which the run is held.
        answer: to the open question, once one has been sent.
        declined: the motions that the operator has said no to, and not yes since.
        reading_back: the operator has yet to agree to the goal's reading, and until then to any motion.
        since: the tick at which each thing that can hold the arm last changed.
    """

    def __init__(self, journal: Journal, approving: bool) -> None:
        self._journal, self.approving = journal, approving
        self.nodes: Sequence[Node] = ()
        self.halted = self.paused = False
        self.at: str | None = None
        self.answer: str | None = None
        self._breakpoints: set[str] = set()
        self._until = ""  # "step" or "next": what ends a run's short leave to go on
        self._question: tuple[str | None, Sequence[str]] = (None, ())
        self._published: Record = {}
        self._interlock: Record | None = None
        self._reset = self.reading_back = False
        self.declined: set[str] = set()
        self._motion: str | None = None  # what the latest question asked leave for
        self.since = dict.fromkeys(RELEASES.values(), journal.tick)

    def obey(self, line: str) -> None:
        command, argument, since = read_command(line)
        late = since is not None and command in RELEASES and since != str(self.since[RELEASES[command]])
        if late and not is_safe_when_late(command, argument):
            self._journal.write("notice", text=f"'{command}' came late or twice, so it does nothing")
            return
        match command:
            case "halt":
                self.halted = True
            case "reset":
                self._reset = True
            case "pause":
                self.paused, self._until = True, ""
                self._changed("pause")
            case "resume" | "step" | "next":
                self.paused, self.at, self._until = False, None, command
                self._changed("pause")
            case "break":
                self._breakpoints |= self._paths(argument)
            case "clear":
                self._breakpoints -= self._paths(argument)
            case "approve":
                self.approving = argument != "off"
                self._changed("approval")
            case "answer":
                self._take_answer(argument, self._question[0] is not None and not late)
                if not (self.paused or self._interlock):
                    return  # The question closes within this tick.
            case "say":
                self._journal.write("notice", text=f"a run is under way, so '{argument}' is not taken up")
            case _ if command == READ_BACK:
                self.reading_back = True
        self.publish()

    def end_run(self) -> None:
        """A halt, a pause or a no is for one run. Breakpoints and approvals stay for the next."""
        self.halted, self.paused, self.at, self._until = False, False, None, ""
        self.declined, self._motion, self.reading_back = set(), None, False

    def needs_yes(self, motion: str) -> bool:
        return self.approving or self.reading_back or motion in self.declined

    def holds(self, node: Node) -> bool:
        """Pause if the run is to wait before this node, which is about to start."""
        if node.path in self._breakpoints or (self._until == "next" and not node.children):
            self.paused, self.at, self._until = True, node.path, ""
            self._changed("pause")
            self.publish()
            return True
        return False

    def take_reset(self) -> bool:
        """Whether the operator has sent one since the last call. None is kept for later."""
        asked, self._reset = self._reset, False
        return asked

    def show_interlock(self, interlock: Record | None) -> None:
        """Tell the views the ``state`` and ``cause`` of the one that holds the run."""
        self._interlock = interlock
        self._changed("interlock")
        self.publish()

    def step_ended(self) -> None:
        if self._until == "step":
            self.obey("pause")

    @contextmanager
    def asking(self, question: str, allowed: Sequence[str], motion: str | None = None) -> Iterator[None]:
        """The first answer that is sent meanwhile counts, unless a no follows it."""
        self._question, self.answer, self._motion = (question, allowed), None, motion
        self._changed("question", "approval")
        self.publish()
        try:
            yield
        finally:
            self._question, self.answer = (None, ()), None
            self._changed("question")
            self.publish()

    def publish(self) -> None:
        state = {
            "paused": self.paused,
            "at": self.at,
            "breakpoints": sorted(self._breakpoints),
            "approving": self.approving,
            "question": self._question[0],
            "choices": list(self._question[1]),
            "answer": self.answer,
            "declined": sorted(self.declined),
            "reading_back": self.reading_back,
            "since": dict(self.since),
        } | ({"interlock": self._interlock} if self._interlock else {})
        if state != self._published:
            self._published = state
            self._journal.write("control", **state)

    def _changed(self, *holds: str) -> None:
        self.since |= dict.fromkeys(holds, self._journal.tick)

    def _take_answer(self, text: str, in_time: bool) -> None:
        """A no that comes after its motion was let go pauses the run."""
        is_no = _is_no("answer", text)
        if in_time and (self.answer is None or (is_no and "no" in self._question[1])):
            self.answer = text
            self.declined |= {self._motion} if is_no and self._motion else set()
        elif is_no and self._motion is not None and self._motion not in self.declined:
            self._journal.write("notice", text="a no came after its question had closed, so the run pauses")
            self.obey("pause")
        else:
            self._journal.write("notice", text=f"no question is open, so '{text}' answers nothing")

    def _paths(self, wanted: str) -> set[str]:
        """The node with this path, or else all with this name or ID."""
        paths = {node.path for node in self.nodes if node.path == wanted}
        paths = paths or {node.path for node in self.nodes if wanted in (node.name, node.node_id)}
        if not paths:
            self._journal.write("notice", text=f"no node has the path, name or ID '{wanted}'")
        return paths
