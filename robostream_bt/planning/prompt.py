"""The question that a vision-language model is asked for a step (RoboStream, section 3.5)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from robostream_bt.goals import Goal
from robostream_bt.goals.by_model import answered, wanted_picture
from robostream_bt.goals.rows import condition, glossary
from robostream_bt.memory import Event, Presence, Relation, World
from robostream_bt.models.chat import Evidence, Part, Question, lines, section
from robostream_bt.perception import Token
from robostream_bt.planning import description
from robostream_bt.planning.history import Interaction, Moment, narrate
from robostream_bt.planning.instructions import DONE, answer_schema, instructions
from robostream_bt.planning.skill import Skills
from robostream_bt.relations import holds
from robostream_bt.settings import Settings

EVENTS_SHOWN = 30
_OPEN_ENDED = (
    f'No relations express this goal. Once reached, give {{"skill": "{DONE}", "holds": "RELATIONS"}}, '
    "with what your steps have made true, such as on(#2, #1) and near(#3, #1). That is then checked."
)


@dataclass(frozen=True)
class Situation:
    """All that the prompt is made from.

    Attributes:
        tokens: each object's latest token.
        evidence: where each object was last seen, for a model that can take it.
        wording: the user's own sentence, if the goal came as one.
        picture: the path of the goal image, if it came as one.
        refused: each directive that was refused at this step, and why.
        refused_before: the same for earlier steps, with the time first.
        history: those that are remembered of the task's ``steps``.
        answers: the model's questions, each with the operator's answer.
    """

    world: World
    now: Moment
    tokens: Mapping[str, Token]
    log: Sequence[Event]
    goal: Goal
    stage: int
    wording: str | None = None
    picture: str | None = None
    refused: Sequence[tuple[str, str]] = ()
    refused_before: Sequence[tuple[float, str, str]] = ()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    demonstrations: Sequence[Part] = ()
    history: Sequence[Interaction] = ()
    steps: range = range(0)
    answers: Sequence[tuple[str, str]] = ()


def ask_for_step(situation: Situation, skills: Skills, settings: Settings) -> Question:
    """What changes least comes first, so that a model or its server can keep the beginning cached."""
    world, memory = situation.world, settings.cstg
    history = narrate(situation.history, situation.steps, situation.now)
    told = None if settings.stf_geometry else {"name"}
    parts = (
        *situation.demonstrations,
        *section("Named places", (p.model_dump(include=told, exclude_none=True) for p in world.cell.places)),
        *section("Goal", _goal(situation)),
        *answered(situation.answers),
        *(wanted_picture(situation.picture) if situation.picture else ()),
        *(("# History\n", *history) if memory and situation.history else ()),
        *_objects(situation, settings),
        *(_memory(situation, settings.stf_geometry) if memory else ()),
        "# The camera's picture now\n",
        *situation.now.picture,
        *section("Refused at this step", ({"directive": d, "reason": why} for d, why in situation.refused)),
        "Review, then answer.",
    )
    asked = {relation.name for stage in situation.goal.stages for relation in stage}
    schema = answer_schema(world, skills, settings.steps_per_call, open_ended=not situation.goal.stages)
    return Question(
        instructions(skills, settings, glossary(world, asked) if situation.goal.stages else glossary(world)),
        parts,
        schema,
    )


def _goal(situation: Situation) -> Iterator[dict[str, Any]]:
    if situation.wording:
        yield {"user's words": situation.wording}
    if not situation.goal.stages:
        yield {"note": _OPEN_ENDED}
    if situation.goal.untouched:
        yield {"never touch": sorted(situation.goal.untouched)}
    for number, stage in enumerate(situation.goal.stages, 1):
        yield {"stage": number, "relations": _written(stage)}


def _objects(situation: Situation, settings: Settings) -> Iterator[Part]:
    text = "# Objects\n"
    for id, thing in situation.world.things.items():
        if settings.cstg or thing.presence is Presence.SEEN:
            row = description.identity(thing)
            row |= condition(situation.world, thing) if settings.cstg else {}
            row |= description.geometry(thing, situation.tokens[id]) if settings.stf_geometry else {}
            text += lines([row])
            if id in situation.evidence:
                yield from (text.removesuffix("}\n") + ', "evidence": ', situation.evidence[id])
                text = "}\n"
    yield text


def _memory(situation: Situation, with_poses: bool) -> Iterator[str]:
    yield from section("Snapshots", description.snapshots(situation.world, with_poses))
    yield from section("Causal log", map(description.event, list(situation.log)[-EVENTS_SHOWN:]))
    yield from section(
        "Refused earlier",
        ({"time": round(t, 1), "directive": d, "reason": why} for t, d, why in situation.refused_before),
    )
    for stage in situation.goal.stages[situation.stage :][:1]:
        unmet = _written(relation for relation in stage if not holds(situation.world, relation))
        done = (
            {"done in this stage": sorted(_written(situation.world.completed_actions))}
            if situation.world.completed_actions
            else {}
        )
        yield from section("Progress", [{"current stage": situation.stage + 1, "unmet": unmet} | done])


def _written(relations: Iterable[Relation]) -> list[str]:
    return [f"{relation.name}({', '.join(relation.arguments)})" for relation in relations]
