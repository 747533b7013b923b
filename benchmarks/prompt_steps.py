"""Which directive brings a relation about, for the test server's planner."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]
Relation = tuple[str, ...]

TURNING = ("upright", "lying", "upside_down", "points")
#: After these, the planner cannot foresee the scene, and waits to be asked again.
UNFORESEEN = ("reorient", "pick", "press", "open_drawer", "close_drawer", "take_lid_off", "put_lid_on")


def achieving(relation: Relation, stage: list[Relation], objects: dict[str, Json]) -> Json:
    name, subject, *others = relation
    if name in ("open", "closed") or (name == "on" and _is(objects, subject, "lid") and others != ["table"]):
        return _opening_or_closing(relation, objects)
    if name in TURNING:
        return {"skill": "reorient", "object": subject, "to": others[0] if others else name}
    if name in ("held", "pressed", "uncovered", "clear"):
        return {"skill": {"held": "pick", "pressed": "press"}.get(name, "uncover"), "object": subject}
    if name == "covers":
        return {"skill": "cover", "object": others[0], "with": subject}
    if name in ("bridges", "between"):
        word = "across" if name == "bridges" else name
        return {"skill": f"place_{word}", "object": subject, word: others[0], "and": others[1]}
    verb = "push" if ("pushed", subject) in stage else "place"
    if name in ("on", "in", "restored", "pushed"):
        word = {"restored": "at", "pushed": "on"}.get(name, name)
        return {"skill": f"{verb}_{word}", "object": subject, word: others[0] if others else "table"}
    return {"skill": f"{verb}_beside", "object": subject, "side": name, "of": others[0]}


def prerequisite(relation: Relation, objects: dict[str, Json]) -> Relation | None:
    """That a drawer or a pot is open, where something is to go in or come out."""
    name, subject, *others = relation
    needed = objects.get(subject, {}).get("shut in") or (others[0] if name == "in" else None)
    return ("open", needed) if needed and objects.get(needed, {}).get("is", "open") != "open" else None


def subject_of(step: Json) -> str:
    """A directive's first argument."""
    return next((value for key, value in step.items() if key != "skill"), "")


def _opening_or_closing(relation: Relation, objects: dict[str, Json]) -> Json:
    name, subject, *others = relation
    if _is(objects, subject, "drawer"):
        return {"skill": "open_drawer" if name == "open" else "close_drawer", "drawer": subject}
    if name == "open":
        return {"skill": "take_lid_off", "vessel": subject}
    lid = subject if others else next((id for id in objects if _is(objects, id, "lid")), "lid")
    return {"skill": "put_lid_on", "lid": lid, "on": others[0] if others else subject}


def _is(objects: dict[str, Json], id: str, noun: str) -> bool:
    return objects[id]["name"].endswith(noun)
