"""Simulators, scene files, judges and benchmark suites: the only code that sees the truth."""
