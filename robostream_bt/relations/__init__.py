"""The predicates, each declared once, and whether a relation holds."""

from robostream_bt.relations.builtin import BUILT_IN, predicates_of
from robostream_bt.relations.evaluation import evaluate, holds, predicate_of, references, region_of, write
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.predicate import Aspect, Predicate, Predicates, Region

__all__ = [
    "BUILT_IN",
    "Aspect",
    "Finding",
    "Predicate",
    "Predicates",
    "Region",
    "evaluate",
    "holds",
    "predicate_of",
    "predicates_of",
    "references",
    "region_of",
    "write",
]
