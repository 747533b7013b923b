"""``robostream export``."""


def export() -> None:
    raise NotImplementedError
