"""English, read by one grammar that accounts for every word, before it is held against any scene.

``noun_phrase`` reads the description of objects into a ``selector``. ``names``, ``instructions`` and
``questions`` all build on it, and give a selector, clauses and a query.
"""
