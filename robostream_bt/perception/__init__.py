"""From RGB-D frames to spatio-temporal fusion tokens, with no model weights."""

from robostream_bt.perception.detector import Detector
from robostream_bt.perception.encoder import AppearanceEncoder, Encoder
from robostream_bt.perception.frames import read_frame, write_frame
from robostream_bt.perception.names import Names, describe, label_of
from robostream_bt.perception.outlines import Outline
from robostream_bt.perception.perceiver import Perceiver
from robostream_bt.perception.picture import draw_labels
from robostream_bt.perception.segmentation.segmenter import GeometricSegmenter, Segmenter
from robostream_bt.perception.shape_estimator import Cluster, Estimate, ShapeEstimator
from robostream_bt.perception.sightings import look
from robostream_bt.perception.table import BlindFrame
from robostream_bt.perception.tokens import Expectation, Observation, Sighting, Token
from robostream_bt.perception.view import View

__all__ = [
    "AppearanceEncoder",
    "BlindFrame",
    "Cluster",
    "Detector",
    "Encoder",
    "Estimate",
    "Expectation",
    "GeometricSegmenter",
    "Names",
    "Observation",
    "Outline",
    "Perceiver",
    "Segmenter",
    "ShapeEstimator",
    "Sighting",
    "Token",
    "View",
    "describe",
    "draw_labels",
    "label_of",
    "look",
    "read_frame",
    "write_frame",
]
