"""Asks a local model for each object's colour, showing it nothing but the object's one STF token.

The control is the same question with a token of bare table.

    python benchmarks/token_colour.py --model HuggingFaceTB/SmolVLM2-500M-Video-Instruct --seed 1000
"""

from __future__ import annotations

import argparse
import json
from collections import Counter

import numpy as np
from scipy.ndimage import distance_transform_edt

from robostream_bt.geometry.colors import PALETTE
from robostream_bt.models.chat import Evidence, Model, Question
from robostream_bt.models.factory import open_model
from robostream_bt.perception import Observation, Perceiver
from robostream_bt.robot import load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend

SCENES = {"scattered": "tower-five", "stacked": "take-apart-medium-1"}
ANSWERS = {f"The object is {colour}.": colour for colour in PALETTE}


def look(task: str, seed: int) -> tuple[Observation, list[str]]:
    """A task's first frame, and the true colour of each object found in it."""
    robot, scene = load_robot("panda"), TASKS[task].episode(seed).scene
    frame = EmbeddedBackend(scene, robot, seed).camera.capture()
    observation = Perceiver().observe(frame, robot.solids(robot.home, robot.max_width), {})
    nearest = (
        min(scene.objects, key=lambda piece: np.linalg.norm(piece.solid.center - token.solid.center))
        for token in observation.tokens
    )
    return observation, [piece.name.split()[0] for piece in nearest]


def bare_table(observation: Observation) -> Evidence:
    """A spot of a block's size, 50 pixels from the nearest object, as low in the picture as can be."""
    row, column = np.argwhere(np.abs(distance_transform_edt(observation.labels == 0) - 50) < 1)[-1]
    labels = np.zeros_like(observation.labels)
    labels[row - 15 : row + 15, max(column - 15, 0) : column + 15] = 1
    return Evidence(observation.frame.color, labels, 1)


def colour_of(model: Model, evidence: Evidence) -> str:
    question = Question("", ("Object: ", evidence, "\nWhat color is the object?"), {"enum": list(ANSWERS)})
    return ANSWERS[json.loads(model.ask(question).text)]


def read_colours(model: Model, task: str, seed: int) -> Counter[str]:
    observation, colours = look(task, seed)
    control, counts = colour_of(model, bare_table(observation)), Counter[str]()
    for label, colour in enumerate(colours, 1):
        said = colour_of(model, Evidence(observation.frame.color, observation.labels, label))
        counts.update(objects=1, token=int(said == colour), control=int(control == colour))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model")
    parser.add_argument("--scenes", type=int, default=3, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for mode in ("frame", "masked"):
        model = open_model(
            Settings(planner="local", model=arguments.model, stf_tokens=mode, reasoning_tokens=0)
        )
        for kind, task in SCENES.items():
            seeds = range(arguments.seed, arguments.seed + arguments.scenes)
            total = sum((read_colours(model, task, seed) for seed in seeds), Counter[str]())
            print(
                f"{mode}, {kind}: {total['token']} of {total['objects']}; control {total['control']}",
                flush=True,
            )
