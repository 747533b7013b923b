"""``robostream inspect``."""


def inspect() -> None:
    raise NotImplementedError
