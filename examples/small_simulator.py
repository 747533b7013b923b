"""Joins a simulator of your own: here a UR5e and two cubes in MuJoCo. It imports nothing of robostream.

robostream run examples/small_simulator.py --seed 3
"""

import mujoco
import numpy as np

PERIOD, WIDTH, HEIGHT, FOCAL = 0.02, 320, 240, 400.0
HOME = np.radians([-28, -113, 76, -53, -90, -118])
LINKS = [  # where each joint is on the link before it, how it is turned, and the ends of the link's tube
    ("0 0 0.1625", "0 0 180", "0 0 -0.1 0 0 0"),
    ("0 0 0", "90 0 0", "0 0 0.138 -0.425 0 0.138"),
    ("-0.425 0 0", "0 0 0", "0 0 0.007 -0.3922 0 0.007"),
    ("-0.3922 0 0.1333", "0 0 0", "0 0 -0.1 0 0 0"),
    ("0 -0.0997 0", "90 0 0", "0 0 -0.08 0 0 0"),
    ("0 0.0996 0", "-90 0 0", "0 0 -0.08 0 0 0.04"),
]
ARM = "".join(
    f'<body pos="{at}" euler="{turn}" gravcomp="1"><joint name="j{n}" armature="0.5"/>'
    f'<geom type="capsule" fromto="{tube}" size="0.03" contype="0" conaffinity="0"/>'
    for n, (at, turn, tube) in enumerate(LINKS)
)
FINGERS = "".join(
    f'<body gravcomp="1"><joint name="f{side}" type="slide" axis="0 {side} 0" armature="1"/>'
    f'<geom type="box" pos="0 {side * 0.0045} 0.127" size="0.011 0.0045 0.031" conaffinity="0"/></body>'
    for side in (1, -1)
)
WORLD = f"""<mujoco>
  <option integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default><geom condim="4" solref="0.005 1"/></default>
  <worldbody>
    <geom type="plane" size="0 0 1" rgba="0.75 0.7 0.6 1"/>
    <camera name="front" pos="0.95 0 0.6" xyaxes="0 1 0 -0.8 0 0.6"/>
    {ARM}<body name="hand" gravcomp="1"><site name="wrist"/>
      <geom type="box" pos="0 0 0.073" size="0.035 0.0675 0.023" conaffinity="0"/>{FINGERS}
    </body>{"</body>" * len(LINKS)}
    <body name="red"><freejoint/><geom type="box" size="0.02 0.02 0.02" rgba="0.8 0.1 0.1 1"/></body>
    <body name="blue"><freejoint/><geom type="box" size="0.025 0.025 0.025" rgba="0.1 0.3 0.8 1"/></body>
  </worldbody>
  <actuator>
    {"".join(f'<position joint="j{n}" kp="5000" kv="200"/>' for n in range(len(LINKS)))}
    {"".join(f'<position joint="f{side}" kp="1000" kv="100"/>' for side in (1, -1))}
  </actuator>
  <sensor><force site="wrist"/></sensor>
</mujoco>"""


class Simulator:
    def reset(self, task, seed):
        """Build the world, and say what the executive may know of it: nothing of where the cubes are."""
        self.model = mujoco.MjModel.from_xml_string(WORLD)
        self.data = data = mujoco.MjData(self.model)
        data.qpos[:8] = data.ctrl[:] = [*HOME, 0.04, 0.04]
        random = np.random.default_rng(seed)
        for start, y, z in ((8, -0.1, 0.02), (15, 0.1, 0.025)):
            (dx, dy), yaw = random.uniform(-0.05, 0.05, 2), random.uniform(0, np.pi)
            data.qpos[start : start + 7] = [0.5 + dx, y + dy, z, np.cos(yaw), 0, 0, np.sin(yaw)]
        mujoco.mj_forward(self.model, data)
        return {
            "robot": "ur5e",
            "cell": {"workspace": {"min": [0.35, -0.2, 0], "max": [0.65, 0.2, 0.3]}},
            "say": "put the red cube on the blue cube",
            "period": PERIOD,
            "step_limit": 1000,
            "lag": 0.04,  # the servos' kv / kp
        }

    def state(self):
        wrist = self.data.site("wrist").xmat.reshape(3, 3)
        joints, width = self.data.qpos[:6], self.data.qpos[6:8].sum()
        return {"joints": joints, "width": width, "force": wrist @ self.data.sensordata}

    def step(self, joints, width):
        self.data.ctrl[:] = [*joints, width / 2, width / 2]
        mujoco.mj_step(self.model, self.data, round(PERIOD / self.model.opt.timestep))

    def frame(self):
        """Casts a ray for each pixel, so it needs no OpenGL. Use your simulator's renderer instead."""
        camera, pose = self.data.camera("front"), np.eye(4)
        pose[:3, :3] = camera.xmat.reshape(3, 3) * (1, -1, -1)  # MuJoCo's cameras look along -z
        pose[:3, 3] = camera.xpos
        cx, cy, count = (WIDTH - 1) / 2, (HEIGHT - 1) / 2, WIDTH * HEIGHT
        v, u = np.indices((HEIGHT, WIDTH))
        rays = np.dstack([(u - cx) / FOCAL, (v - cy) / FOCAL, np.ones(u.shape)]) @ pose[:3, :3].T
        hit, depth, normals = np.empty(count, np.int32), np.empty(count), np.empty(3 * count)
        mujoco.mj_multiRay(
            self.model, self.data, camera.xpos, rays.ravel(), None, True, -1, hit, depth, normals, count, 10
        )
        light = 255 * (0.6 + 0.4 * normals.reshape(-1, 3) @ [[0.4], [0.2], [0.89]])
        return {
            "color": (self.model.geom_rgba[hit, :3] * light).astype(np.uint8).reshape(HEIGHT, WIDTH, 3),
            "depth": depth.clip(0).reshape(HEIGHT, WIDTH),
            "intrinsics": [FOCAL, FOCAL, cx, cy],
            "camera_to_base": pose,
        }

    def success(self):
        """The simulator's own verdict, from true poses. The executive is never told it."""
        offset = self.data.body("red").xpos - self.data.body("blue").xpos
        return np.hypot(*offset[:2]) < 0.02 and abs(offset[2] - 0.045) < 0.002
