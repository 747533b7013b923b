"""The test server's planner. It imports nothing from robostream_bt: what it knows, the prompt told it."""

from __future__ import annotations

import json
import math
import random
import re

from prompt_steps import TURNING, UNFORESEEN, Json, Relation, achieving, prerequisite, subject_of


class Reader:
    """A blocks-world planner over the sections of one prompt."""

    def __init__(self, prompt: str) -> None:
        sections = sections_of(prompt)
        self.objects = {row["id"]: row for row in sections["Objects"]}
        self.snapshots = {(row["snapshot"], row["id"]): row for row in sections.get("Snapshots", [])}
        self.refused = {row["directive"]: row["reason"] for row in sections.get("Refused at this step", [])}
        moved = {row["id"]: row["time"] for row in sections.get("Causal log", []) if "moved" in row["event"]}
        earlier = [row for row in sections.get("Refused earlier", []) if "'graspable'" in row["reason"]]
        hemmed = ((subject_of(json.loads(row["directive"])), row["time"]) for row in earlier)
        self.hemmed_in = [id for id, time in hemmed if moved.get(id, 0) <= time]
        self.stages = [[_relation(r) for r in row["relations"]] for row in sections["Goal"] if "stage" in row]
        self.moved: set[str] = set()
        self.known: dict[Relation, bool] = {}
        self.remembers = "Progress" in sections
        for progress in sections.get("Progress", []):
            del self.stages[: progress["current stage"] - 1]
            unmet = [_relation(text) for text in progress["unmet"]]
            self.known = {relation: relation not in unmet for relation in self.stages[0]}
        # Without the CSTG nothing says which stage is current: take the first that does not look done.
        self._advance()

    def plan(self, most: int) -> list[Json]:
        """Right steps, each chosen in the scene that those before it should leave."""
        steps = [self.right()]
        while self.remembers and len(steps) < most and self._imagine(steps[-1]):
            steps.append(self.right())
        return steps

    def right(self) -> Json:
        """A step towards the goal: a final placement if there is one, else something out of the way."""
        if self.hemmed_in and (step := self._unless_refused(self._aside(self.hemmed_in[-1]))):
            return step
        ready = [r for r in self.unmet if all(self._settled(id) for id in self._bases(r))] or self.unmet
        ready.sort(key=self._urgency)
        for relation in (prerequisite(r, self.objects) or r for r in ready):
            blockers = self._in_the_way(relation)
            if step := self._unless_refused(
                self._aside(blockers[0]) if blockers else self._achieving(relation)
            ):
                return step
        return self._aside(next(iter(self.objects)))

    def illegal(self, dice: random.Random) -> Json:
        ids = list(self.objects)
        buried = [self._aside(id, clearing=False) for id in ids if self._loads(id)]
        one = dice.choice(ids)
        wrong = [{"skill": "place_on", "object": one, "on": on} for on in (one, "#99")] + [{"skill": "throw"}]
        return dice.choice(2 * buried + wrong)

    def useless(self, dice: random.Random) -> Json:
        """Legal as far as the prompt shows, and no help; it may well undo a finished step."""
        free = [id for id, row in self.objects.items() if not self._loads(id) and row.get("movable", True)]
        steps = [
            {"skill": "place_on", "object": id, "on": on}
            for id in free
            for on in ("table", *free)
            if on != id
        ]
        return dice.choice([step for step in steps if step != self.right()] or steps)

    def _urgency(self, relation: Relation) -> tuple[bool, bool, int]:
        """What is in the hand comes first. A placing turns its object too, and closing comes last."""
        in_hand = self.objects.get(relation[1], {}).get("state") == "held"
        return not in_hand, relation[0] in (*TURNING, "closed"), len(self._in_the_way(relation))

    def _achieving(self, relation: Relation) -> Json:
        return achieving(relation, self.stages[0], self.objects)

    def _unless_refused(self, step: Json, depth: int = 0) -> Json | None:
        if (reason := self.refused.get(json.dumps(step))) is None:
            return step
        others = [id for id in re.findall(r"#\d+", reason) if id != subject_of(step)]
        return self._unless_refused(self._aside(others[0]), depth + 1) if others and depth < 3 else None

    def _supports(self, id: str) -> list[str]:
        row = self.objects.get(id, {})
        if "on" in row or "center" not in row:
            return row.get("on", [])
        bottom = row["center"][2] - row["size"][2] / 2
        return [
            other
            for other, base in self.objects.items()
            if other != id
            and math.dist(row["center"][:2], base["center"][:2]) < max(*base["size"][:2], row["size"][0]) / 2
            and abs(bottom - base["center"][2] - base["size"][2] / 2 * (-1 if "tray" in base["name"] else 1))
            < 0.008
        ]

    def _advance(self) -> None:
        while len(self.stages) > 1 and all(map(self._holds, self.stages[0])):
            del self.stages[0]
        self.unmet = [relation for relation in self.stages[0] if not self._holds(relation)]

    def _holds(self, relation: Relation) -> bool:
        name, subject, *others = relation
        if relation in self.known:
            return self.known[relation]
        if name in ("on", "in", "bridges"):
            return set(others) <= set(self._supports(subject))
        if name in ("open", "closed"):
            return self.objects[subject].get("is") == name
        if not self.remembers:
            return name != "covers" or others[0] not in self.objects
        if name == "restored":
            was, now = self.snapshots[others[0], subject], self.objects[subject]
            there = math.dist(was.get("center", ()), now.get("center", ())) < 0.005
            return there and subject not in self.moved
        if name == "covers":
            return self.objects[others[0]].get("under") == subject
        if name == "uncovered":
            return "under" not in self.objects[subject]
        return name == "clear" and not self._loads(subject)

    def _imagine(self, step: Json) -> bool:
        """Take a step to have been done, and say whether more are needed."""
        if step["skill"] in UNFORESEEN or any(r[0] in (*TURNING, "pushed") for r in self.stages[0]):
            return False
        named = self.objects[step["object"]]
        id = step.get("with") or (named.get("under") if step["skill"] == "uncover" else None) or named["id"]
        bases = [
            step[key] for key in ("on", "in", "across", "and") if key in step and "between" not in step
        ] or ["table"]
        if "at" in step:
            bases = self.snapshots[step["at"], id]["on"]
        for row in self.objects.values():
            if row.get("under") == id:
                del row["under"]
        if "with" in step:
            named["under"], bases = id, named["on"]
        self.objects[id] |= {"on": bases, "state": "seen"}
        self.moved.add(id)
        lasting = (r for r in self.known if id not in r and r[0] not in ("clear", "uncovered"))
        self.known = {r: self.known[r] for r in lasting} | {
            r: True for r in self.unmet if self._achieving(r) == step
        }
        self.refused, self.hemmed_in = {}, []
        self._advance()
        return bool(self.unmet)

    def _loads(self, id: str) -> list[str]:
        cover = self.objects.get(id, {}).get("under")
        return [cover] if cover else [other for other in self.objects if id in self._supports(other)]

    def _bases(self, relation: Relation) -> list[str]:
        name, subject, *others = relation
        return self.snapshots.get((others[0], subject), {}).get("on", []) if name == "restored" else others

    def _settled(self, id: str) -> bool:
        if any(relation[1] == id for relation in self.unmet):
            return False
        return all(self._settled(base) for base in self._supports(id))

    def _in_the_way(self, relation: Relation) -> list[str]:
        name, subject = relation[:2]
        if name in ("open", "closed"):
            return []
        narrow = [
            id for id in self._bases(relation) if "tray" not in self.objects.get(id, {}).get("name", "tray")
        ]
        stacking = name in ("on", "bridges", "covers", "restored")
        on_bases = [load for id in narrow if stacking for load in self._loads(id) if load != subject]
        return self._loads(subject) + on_bases

    def _aside(self, id: str, clearing: bool = True) -> Json:
        while clearing and self._loads(id):
            id = self._loads(id)[0]
        return {"skill": "place_on", "object": id, "on": "table"}


def sections_of(prompt: str) -> dict[str, list[Json]]:
    sections: dict[str, list[Json]] = {}
    for line in prompt.split("\n"):
        if line.startswith("# "):
            rows = sections.setdefault(line.removeprefix("# "), [])
        elif line.startswith("{"):
            rows.append(json.loads(line))
    return sections


def _relation(text: str) -> Relation:
    return tuple(re.split(r"\(|, ", text.rstrip(")")))
