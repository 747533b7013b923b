"""How many objects come out whole in Meta-World, dm_control's manipulation tasks and Fetch.

    MUJOCO_GL=egl OMP_NUM_THREADS=1 python benchmarks/mujoco_worlds.py --seed 10000

It needs metaworld, dm_control and gymnasium-robotics. Each frame shows one task as it starts, with its robot,
from a random side. Perception is told what `robostream perceive` tells it: a Panda's base is at the origin.
An object is a body that hangs from the world, with all its parts: a drawer and its cabinet are one.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

import gymnasium
import gymnasium_robotics
import mujoco
import numpy as np
from dm_control import manipulation
from metaworld.env_dict import ALL_V3_ENVIRONMENTS

from robostream_bt.api.single_frame import base_of
from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from whole_objects import Labelled, in_view, report, seeds_from_command_line

WIDTH, HEIGHT = 640, 480


@dataclass(frozen=True)
class World:
    """``base`` is under the robot, level with the table. ``others`` matches what is no object."""

    model: mujoco.MjModel
    data: mujoco.MjData
    base: Pose
    others: str
    owner: object  # which frees the model when it goes


def meta_world(seed: int) -> World:
    tasks = list(ALL_V3_ENVIRONMENTS.values())
    task = tasks[seed % len(tasks)]()
    task._freeze_rand_vec, task._set_task_called, task.seeded_rand_vec = False, True, True
    task.seed(seed)
    task.reset()
    base = Pose.at((0, 0, 0), math.pi / 2)
    return World(task.model, task.data, base, "tablelink|RetainingWall|base|mocap", task)


def dm_control(seed: int) -> World:
    names = [name for name in manipulation.get_environments_by_tag("vision") if "site" not in name]
    task = manipulation.load(names[seed % len(names)], seed)
    task.reset()
    base = Pose.at((0, 0.4, 0), -math.pi / 2)
    return World(task.physics.model.ptr, task.physics.data.ptr, base, "jaco_arm/", task)


def fetch(seed: int) -> World:
    task = gymnasium.make(("FetchPickAndPlace-v4", "FetchPush-v4", "FetchSlide-v4")[seed % 3]).unwrapped
    task.reset(seed=seed)
    x, y, _ = task.data.body("robot0:shoulder_pan_link").xpos
    return World(task.model, task.data, Pose.at((x, y, 0.4)), "floor0|robot0:.*|table0", task)


def photograph(world: World, random: np.random.Generator) -> Labelled:
    """A quarter of the frames have noisy depth. Goal marks and ghosts are left out."""
    model, data = world.model, world.data
    roots = np.flatnonzero(model.body_parentid == 0)[1:]
    objects = [root for root in roots if not re.fullmatch(world.others, model.body(root).name)]
    owners = model.body_rootid[model.geom_bodyid]
    middle = world.base.local(np.median(data.geom_xpos[np.isin(owners, objects)], axis=0)) * (1, 1, 0)
    azimuth, elevation, distance = random.uniform((-1.2, 0.55, 0.8), (1.2, 1.15, 1.15))
    camera, shown = mujoco.MjvCamera(), mujoco.MjvOption()
    camera.lookat, camera.distance = world.base.apply(middle), distance
    turn = math.atan2(*world.base.rotation[1::-1, 0])
    camera.azimuth, camera.elevation = math.degrees(azimuth + turn) + 180, -math.degrees(elevation)
    shown.sitegroup[:] = 0
    model.geom_rgba[model.geom_rgba[:, 3] < 1, 3] = 0
    color, depth, parts = _rendered(world, camera, shown)
    depth += (random.random() < 0.25) * random.normal(0, 0.002, depth.shape) * depth**2
    focal = HEIGHT / 2 / math.tan(math.radians(model.vis.global_.fovy / 2))
    lens = Intrinsics(WIDTH, HEIGHT, focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2)
    eye = Pose.at(middle, azimuth, -elevation).apply(np.array([distance, 0, 0]))
    bodies = np.where(parts[..., 1] == mujoco.mjtObj.mjOBJ_GEOM, owners[parts[..., 0]], 0)
    return Frame(color, np.where(depth < 6, depth, 0), lens, Pose.looking(eye, middle)), in_view(
        bodies, objects
    )


def _rendered(world: World, camera: mujoco.MjvCamera, shown: mujoco.MjvOption) -> list[Array]:
    """Colour, depth, and each pixel's part."""
    world.model.vis.global_.offwidth, world.model.vis.global_.offheight = WIDTH, HEIGHT
    world.model.vis.quality.offsamples = 0  # which would mix the numbers of two parts at their border
    with mujoco.Renderer(world.model, HEIGHT, WIDTH) as renderer:
        images = []
        for choose in (lambda: None, renderer.enable_depth_rendering, renderer.enable_segmentation_rendering):
            choose()
            renderer.update_scene(world.data, camera, shown)
            images.append(renderer.render())
        return images


WORLDS = {"Meta-World": meta_world, "dm_control": dm_control, "Fetch": fetch}

if __name__ == "__main__":
    gymnasium.register_envs(gymnasium_robotics)
    for name, make in WORLDS.items():
        report(
            name,
            lambda seed, make=make: photograph(make(seed), np.random.default_rng(seed)),
            seeds_from_command_line(__doc__),
            base_of("panda"),
        )
