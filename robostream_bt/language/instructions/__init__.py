"""The grammar of instructions. ``sequence`` cuts a sentence into ``clauses``, and puts them in order."""
