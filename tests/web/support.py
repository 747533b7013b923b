"""Journals written by hand, for what a real run would take too long to make."""

import json

SUCCESS = {"status": "success", "verified": "observed", "reason": None, "steps": []}


class Recording:
    """Appends to a run directory's journal. A tick lasts 0.05 s."""

    def __init__(self, directory, nodes=None):
        directory.mkdir(parents=True, exist_ok=True)
        self.directory, self.path = directory, directory / "journal.jsonl"
        self.lines = self.tick = 0
        self.write("start", format=1)
        self.write("tree", nodes=nodes or [node("root", 0, "Control"), node("root/leaf", 1)])

    def write(self, type, **fields):
        """Gives the record's line number."""
        record = {"n": self.lines, "tick": self.tick, "time": round(self.tick * 0.05, 3), "type": type}
        self.append(json.dumps(record | fields) + "\n")
        return self.lines

    def append(self, text):
        with self.path.open("a") as stream:
            stream.write(text)
        self.lines += text.count("\n")

    def status(self, path, status, message=""):
        return self.write("node", path=path, status=status, message=message)


def node(path, depth, kind="Action", **fields):
    name = path.rpartition("/")[2]
    return {"path": path, "id": name, "name": name, "kind": kind, "depth": depth, "ports": {}} | fields
