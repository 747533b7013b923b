"""``robostream doctor``."""


def doctor() -> None:
    raise NotImplementedError
