class PyRepError(Exception):
    pass


class WrongObjectTypeError(Exception):
    pass
