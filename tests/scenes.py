"""Scenes for tests that run the simulator, and a way to run them."""

from collections import Counter
from dataclasses import dataclass

from robostream_bt.executive import Executive
from robostream_bt.goals import parse_goal
from robostream_bt.runs.result import Result
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.task import Episode
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Disturbance, Scene, SceneObject
from worlds import PANDA, world_of


def scene_of(*pieces, disturbances=()):
    """The pieces of ``world_of`` as a scene. A second piece of one name is "NAME 2" to the judge."""
    objects, counts = {}, Counter()
    for thing in world_of(*pieces).things.values():
        counts[thing.name] += 1
        name = f"{thing.name} {counts[thing.name]}" if thing.name in objects else thing.name
        objects[name] = SceneObject(name, thing.solid, thing.rgb)
    return Scene(tuple(objects.values()), tuple(Disturbance(**fields) for fields in disturbances))


@dataclass
class Run:
    result: Result
    backend: EmbeddedBackend
    records: list
    scene: Scene

    @property
    def outcomes(self):
        return [step.outcome for step in self.result.steps]

    def events(self, kind):
        return [r["event"] for r in self.records if r["type"] == "event" and r["event"]["kind"] == kind]

    def notices(self):
        return [record["text"] for record in self.records if record["type"] == "notice"]

    def fault(self, goal):
        """What the judge has against the run, given the goal in the pieces' names."""
        return judge(Episode(self.scene, parse_goal(goal), {}), self.backend.record).fault


def run(scene, goal, settings=None, seed=1, robot=PANDA, wrist_camera=True, **parts):
    backend, records = EmbeddedBackend(scene, robot, seed), []
    if not wrist_camera:
        del backend.cameras["wrist"]
    executive = Executive(backend, settings, **parts)
    executive.journal.subscribe(records.append)
    result = executive.achieve(goal)
    backend.annotate(result.to_json())
    return Run(result, backend, records, scene)
