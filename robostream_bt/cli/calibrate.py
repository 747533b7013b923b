"""``robostream calibrate``."""


def calibrate() -> None:
    raise NotImplementedError
