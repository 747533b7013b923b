from enum import Enum


class PrimitiveShape(Enum):
    CUBOID = 0
    SPHERE = 1
    CYLINDER = 2
    CONE = 3


class ObjectType(Enum):
    ALL = -2
    SHAPE = 0
    JOINT = 1
    DUMMY = 4
    VISION_SENSOR = 9
    FORCE_SENSOR = 12
