"""RLBench as a backend. See docs/rlbench.md."""
