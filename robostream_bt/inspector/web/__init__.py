"""The web inspector: a page that follows a run directory, served by a process apart from the executive."""

from robostream_bt.inspector.web.launch import serving

__all__ = ["serving"]
