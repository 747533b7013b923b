"""Goals given in English, read by a grammar that accounts for every word.

``words`` splits the text, ``phrases`` and ``clauses`` hold the grammar, and ``sequence`` orders the clauses.
``reader`` then acts them out in an imagined ``scene``, with ``reference`` deciding which objects are meant.
"""

from robostream_bt.goals.english.reader import read_sentence
from robostream_bt.goals.english.words import NotUnderstoodError, check_sentence

__all__ = ["NotUnderstoodError", "check_sentence", "read_sentence"]
