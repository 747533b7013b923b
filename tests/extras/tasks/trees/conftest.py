from compose.conftest import _no_settings_from_outside, execute, play, scene, write

__all__ = ["_no_settings_from_outside", "execute", "play", "scene", "write"]
