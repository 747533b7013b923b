"""Finds the objects that a cell file has a mesh of, with their full pose. It needs Open3D."""

from robostream_bt.perception.meshes.finder import MeshFinder
from robostream_bt.perception.meshes.model import Model

__all__ = ["MeshFinder", "Model"]
