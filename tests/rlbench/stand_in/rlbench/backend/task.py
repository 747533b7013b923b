import re

from pyrep.objects import Dummy


class Task:
    def __init__(self, pyrep, robot, name=None):
        self.pyrep, self.robot, self._graspable, self._conditions = pyrep, robot, [], []
        self.name = name or "_".join(re.findall("[A-Z][^A-Z]*", type(self).__name__)).lower()

    def load(self):
        raise FileNotFoundError(f"there is no model file {self.name}.ttm")

    def get_name(self):
        return self.name

    def get_base(self):
        return Dummy(self.name)

    def is_static_workspace(self):
        return False

    def register_graspable_objects(self, objects):
        self._graspable = objects

    def get_graspable_objects(self):
        return self._graspable

    def register_success_conditions(self, condition):
        self._conditions = condition

    def success(self):
        met = all(condition.condition_met()[0] for condition in self._conditions)
        return met, met
