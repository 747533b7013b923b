"""Benchmark suites, the judge that reads true poses, and ``robostream bench``."""
