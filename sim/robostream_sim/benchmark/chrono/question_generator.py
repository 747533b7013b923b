"""Makes questions from a recorded run.

A question's moment is the end of a step. Its pictures come from ``Recording.until`` that step, which holds
nothing later. Only the key of a question about the next action is taken from beyond it.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations

from robostream_sim.benchmark.chrono import distractors, recall
from robostream_sim.benchmark.chrono.actions import Action
from robostream_sim.benchmark.chrono.footage import Reel, Still
from robostream_sim.benchmark.chrono.questions import Answer, Interval, Item, Kind, Option, Query
from robostream_sim.benchmark.chrono.recorded_run import Recording, Segment

LETTERS = "ABCD"
_WRONG = len(LETTERS) - 1
_RECENT = 8  # steps from which wrong pictures are taken


def make_items(run: Recording, kinds: Sequence[Kind], seed: int) -> Iterator[Item]:
    """Every question of these kinds that the run allows. A step that went wrong is asked nothing about."""
    repeats = Counter(segment.action for segment in run.segments)
    for segment, following in zip(run.segments, (*run.segments[1:], None), strict=False):
        for kind in kinds if segment.ok else ():
            # The two kinds of next action differ in nothing but the goal.
            family = kind.removesuffix("_with_goal")
            dice = random.Random(f"{seed} {family} {segment.action} {segment.start} {segment.end}")
            past = run if kind is Kind.ACTION_TIME else run.until(segment)
            maker = _Maker(f"{run.name}/run/s{segment.number:02d}@{kind}", kind, past, dice)
            match kind:
                case Kind.CURRENT_ACTION:
                    yield from maker.which_action(segment, run)
                case Kind.NEXT_ACTION | Kind.NEXT_ACTION_WITH_GOAL:
                    if following and _foreseeable(segment, following) and (run.goal or kind == family):
                        yield from maker.which_action(following, run)
                case Kind.FRAME_MATCH:
                    yield from maker.frame_match()
                case Kind.VIEW_MATCH:
                    yield from maker.view_match()
                case Kind.FRAME_ORDER:
                    yield from maker.frame_order()
                case Kind.ACTION_TIME if repeats[segment.action] == 1:
                    yield maker.action_time(segment)


def _foreseeable(segment: Segment, following: Segment) -> bool:
    """Nobody can know the next step if the scene was disturbed before it."""
    undisturbed = not following.before.moved_since(segment.after)
    return following.ok and following.number == segment.number + 1 and undisturbed


def _midst(segment: Segment) -> list[Still]:
    """The pictures of a step's middle half, or else its last. Right and wrong options alike come from these,
    so that an idle arm gives nothing away."""
    quarter = (segment.end - segment.start) / 4
    inside = [still for still in segment.stills if quarter <= still.time - segment.start <= 3 * quarter]
    return inside or [segment.stills[-1]]


@dataclass(frozen=True)
class _Maker:
    id: str
    kind: Kind
    past: Recording
    dice: random.Random

    @property
    def _now(self) -> Segment:
        return self.past.segments[-1]

    @property
    def _earlier(self) -> tuple[Segment, ...]:
        return self.past.segments[-1 - _RECENT : -1]

    def which_action(self, right: Segment, run: Recording) -> Iterator[Item]:
        actions = [right.action, *distractors.other_actions(right, run, _WRONG, self.dice)]
        clip, goal = Reel(self._now.stills), run.goal if self.kind is Kind.NEXT_ACTION_WITH_GOAL else ""
        return self._choice([*map(str, actions)], Query(self.kind, clip, goal=goal), actions)

    def frame_match(self) -> Iterator[Item]:
        earlier = [still for segment in self._earlier for still in _midst(segment)]
        wrong = distractors.unlike(self._now.stills, earlier, _WRONG, distractors.HEAD_CHANGE, self.dice)
        right = self.dice.choice(_midst(self._now))
        return self._choice([right, *wrong], Query(self.kind, Reel(self._now.stills)))

    def view_match(self) -> Iterator[Item]:
        steps = (*self._earlier, self._now)
        views = {head: step.wrist[head] for step in steps for head in _midst(step) if head in step.wrist}
        if heads := [head for head in views if head in self._now.wrist]:
            head = self.dice.choice(heads)
            wrist, earlier = views[head], [view for view in views.values() if view.time < head.time]
            wrong = distractors.unlike([wrist], earlier, _WRONG, distractors.WRIST_CHANGE, self.dice)
            yield from self._choice([wrist, *wrong], Query(self.kind, pictures=(head,), camera="wrist"))

    def frame_order(self) -> Iterator[Item]:
        """Not asked where an arrangement has come about twice, as two orders could then be right."""
        done = [segment for segment in (*self._earlier, self._now) if segment.ok]
        looks = [done[0].before, *(segment.after for segment in done)]
        if not all(one.moved_since(other) for one, other in combinations(looks, 2)):
            return
        *earlier, latest = (self.dice.choice(_midst(segment)) for segment in done)
        if len(earlier) == 1:
            earlier.append(done[0].stills[0])
        pictures = [latest, *distractors.unlike([latest], earlier, 2, distractors.HEAD_CHANGE, self.dice)]
        self.dice.shuffle(pictures)
        right = tuple(sorted(range(1, len(pictures) + 1), key=lambda number: pictures[number - 1].time))
        wrong = [order for order in permutations(right) if order != right]
        self.dice.shuffle(wrong)
        query = Query(self.kind, pictures=tuple(pictures), goal=self.past.goal or "not known")
        yield from self._choice([right, *wrong[:_WRONG]], query)

    def action_time(self, segment: Segment) -> Item:
        """Its moment is the end of the run, as RoboChrono shows the whole episode."""
        episode = self.past.episode
        key = Interval(round(max(0, segment.start - episode.start), 3), round(segment.end - episode.start, 3))
        return self._item(Query(self.kind, episode, action=str(segment.action)), key, [segment.action])

    def _choice(self, options: list[Option], query: Query, actions: Sequence[Action] = ()) -> Iterator[Item]:
        """One question if there are enough options, of which the first is the right one."""
        if len(options) == len(LETTERS):
            letters = self.dice.sample(LETTERS, len(LETTERS))
            lettered = dict(sorted(zip(letters, options, strict=True)))
            yield self._item(replace(query, options=lettered), letters[0], actions)

    def _item(self, query: Query, key: Answer, actions: Sequence[Action]) -> Item:
        meanings = {str(action): action for action in sorted(actions, key=str)}
        memory = partial(recall.recall, self.past, meanings) if self.kind in recall.KINDS else None
        return Item(self.id, query, key, memory)
