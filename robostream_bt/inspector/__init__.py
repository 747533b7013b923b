"""Views of a run. Each is built from the journal's records alone."""
