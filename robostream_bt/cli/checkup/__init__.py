"""The checks of ``robostream doctor``."""
