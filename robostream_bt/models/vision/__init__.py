"""Open-vocabulary perception (RoboStream, section 3.2). No model is loaded until it is first needed."""

from __future__ import annotations

from collections.abc import Sequence

from robostream_bt.cameras.libraries import open3d
from robostream_bt.models.vision.perceiver import OpenPerceiver, Outliner
from robostream_bt.models.vision.sam2 import Sam2Outliner
from robostream_bt.models.vision.sam3 import Sam3Outliner
from robostream_bt.models.vision.siglip import Namer
from robostream_bt.perception import Perceiver, Segmenter
from robostream_bt.perception.meshes import MeshFinder, Model
from robostream_bt.robot.cell import KnownObject
from robostream_bt.settings import Settings

__all__ = ["OpenPerceiver", "Outliner", "open_perceiver"]


def open_perceiver(
    settings: Settings,
    table_height: float | None,
    segmenter: Segmenter | None = None,
    meshes: Sequence[KnownObject] = (),
) -> Perceiver:
    """The perceiver that the settings name. Raises InputError or ComponentError.

    Args:
        segmenter: finds its pieces, in place of the geometric one.
        meshes: the catalogue's entries that have one.
    """
    specialists = [_finder(meshes)] if meshes else []
    if settings.segmenter == "geometric":
        return Perceiver(segmenter, table_height=table_height, specialists=specialists)
    outliner: Outliner = (
        Sam3Outliner(settings.segmenter_model, settings.device)
        if settings.segmenter == "sam3"
        else Sam2Outliner(
            Namer(settings.naming_model, settings.device), settings.segmenter_model, settings.device
        )
    )
    return OpenPerceiver(outliner, segmenter, table_height, specialists)


def _finder(meshes: Sequence[KnownObject]) -> MeshFinder:
    library = open3d("a cell file's mesh")
    return MeshFinder([Model.of(library, known.read_mesh(), known.name, known.color) for known in meshes])
