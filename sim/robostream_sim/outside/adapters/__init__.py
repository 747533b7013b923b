"""The shipped adapters and their robot files. Each runs in its simulator's own Python."""
