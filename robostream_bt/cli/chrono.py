"""``robostream chrono``."""


def chrono() -> None:
    raise NotImplementedError
