"""A LeRobot checkpoint as a policy. docs/guides/extend-it.md says how to run it.

The checkpoint must have learnt actions of seven numbers: the tool's shift in metres and its turn as a
rotation vector, both in the base frame, and the gripper from 0, shut, to 1. Its state is the arm's joints and
the gripper's width, and its images are named after the cameras.
"""

import os

import numpy as np


class LeRobot:
    def __init__(self):
        from lerobot.configs.policies import PreTrainedConfig
        from lerobot.policies.factory import get_policy_class, make_pre_post_processors

        checkpoint = os.environ["LEROBOT_CHECKPOINT"]
        config = PreTrainedConfig.from_pretrained(checkpoint)
        self.policy = get_policy_class(config.type).from_pretrained(checkpoint, config=config)
        self.before, self.after = make_pre_post_processors(config, checkpoint)

    def reset(self):
        self.policy.reset()

    def act(self, percept):
        import torch

        config = self.policy.config
        batch = {
            f"observation.images.{name}": torch.tensor(frame.color).permute(2, 0, 1) / 255
            for name, frame in percept.frames.items()
            if f"observation.images.{name}" in config.input_features
        }
        batch["observation.state"] = torch.tensor(
            np.append(percept.joints, percept.width), dtype=torch.float32
        )
        batch = self.before(batch | {"task": percept.task})
        # The policy predicts a chunk at the first call, and hands it out one action at a time.
        with torch.inference_mode():
            actions = [self.after(self.policy.select_action(batch)) for _ in range(config.n_action_steps)]
        return torch.cat(actions).cpu().numpy()
