"""RLBench as a backend. See docs/guides/other-simulators.md."""
