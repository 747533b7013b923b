from pathlib import Path

RELEASED = Path(__file__).with_name("v0.1.0")
