"""Asking the operator or a model in the course of a run, and what follows from their answers."""
