"""Leaves, a clock and XML wrappers for the engine's tests."""

from pathlib import Path

from robostream_bt.engine import Action, Input, Output, Status, Tree

SUCCESS, FAILURE, RUNNING = Status.SUCCESS, Status.FAILURE, Status.RUNNING
SKIPPED, IDLE = Status.SKIPPED, Status.IDLE


class Play(Action):
    """Returns the statuses that its letters stand for, one a tick, the last repeating."""

    ports = (Input("letters", default="S"),)
    saved_attributes = ("ticks",)
    ticks = 0
    halts = 0

    def on_start(self):
        letters = self.read("letters")
        letter = letters[min(self.ticks, len(letters) - 1)]
        self.ticks += 1
        if letter == "!":
            raise OSError("the cable fell out")
        return {"S": SUCCESS, "F": FAILURE, "R": RUNNING, "K": SKIPPED}[letter]

    def on_running(self):
        return self.on_start()

    def on_halted(self):
        self.halts += 1


def play(letters, **settings):
    return Play(letters=letters, **settings)


class Double(Action):
    """Doubles a whole number."""

    ports = (Input("number", int, description="What to double."), Output("result", int))

    def on_start(self):
        self.write("result", 2 * self.read("number"))
        return SUCCESS


class Clock:
    def __init__(self, seconds=0.0):
        self.seconds = seconds

    def __call__(self):
        return self.seconds


def results(root, ticks, **options):
    """The first letters of what so many ticks return, with K for SKIPPED."""
    tree = root if isinstance(root, Tree) else Tree(root, **options)
    return "".join("K" if (status := tree.tick()) is SKIPPED else status.name[0] for _ in range(ticks))


def document(body, rest=""):
    """A file whose main tree has ``body`` from line 3 on."""
    start = '<root BTCPP_format="4" main_tree_to_execute="Main">\n<BehaviorTree ID="Main">'
    return f"{start}\n{body}\n</BehaviorTree>\n{rest}\n</root>\n"


def subtree(tree_id, body, ports=None):
    model = f'<TreeNodesModel><SubTree ID="{tree_id}">{ports}</SubTree></TreeNodesModel>' if ports else ""
    return f'<BehaviorTree ID="{tree_id}">{body}</BehaviorTree>{model}'


def library(*trees):
    return f'<root BTCPP_format="4">{"".join(trees)}</root>'


PUBLIC_TREES = Path(__file__).parents[3] / "shared" / "data" / "trees"
