from runs.conftest import copy_of, hiding
from storage.conftest import scene

__all__ = ["copy_of", "hiding", "scene"]
