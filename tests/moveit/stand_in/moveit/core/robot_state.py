class RobotState:
    __slots__ = ("_attached", "_positions", "_velocities", "dirty", "robot_model")

    def __init__(self, robot_model, /):
        self.robot_model, self.dirty = robot_model, True
        self._positions = dict.fromkeys(robot_model._limits, 0.0)
        self._velocities, self._attached = {}, ()

    def __copy__(self):
        twin = RobotState(self.robot_model)
        twin._positions, twin._velocities = dict(self._positions), dict(self._velocities)
        twin._attached, twin.dirty = self._attached, self.dirty
        return twin

    @property
    def joint_positions(self):
        return dict(self._positions)

    @joint_positions.setter
    def joint_positions(self, values):
        self._positions |= self._known(values)
        self.dirty = True

    @property
    def joint_velocities(self):
        return dict.fromkeys(self._positions, 0.0) | self._velocities

    @joint_velocities.setter
    def joint_velocities(self, values):
        self._velocities |= self._known(values)

    def set_to_default_values(self):
        self.joint_positions = {
            name: 0.0 if limit.lower <= 0 <= limit.upper else (limit.lower + limit.upper) / 2
            for name, limit in self.robot_model._limits.items()
        }

    def update(self, force=False, type="all"):
        self.dirty = False

    def get_global_link_transform(self, link_name):
        self._expect_updated()
        if link_name not in self.robot_model._links:
            raise RuntimeError("Invalid link")  # RobotState::getGlobalLinkTransform
        return self.robot_model._transform(self._positions, link_name)

    def _expect_updated(self):
        """The const accessors assert this in a debug build, and give stale transforms in a release."""
        assert not self.dirty, "the state's transforms are stale"

    def _known(self, values):
        for name in values.keys() - self._positions.keys():
            raise RuntimeError(f"Variable '{name}' is not known to model")  # RobotModel::getVariableIndex
        return {name: float(value) for name, value in values.items()}
