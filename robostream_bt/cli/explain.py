"""``robostream explain``."""


def explain() -> None:
    raise NotImplementedError
