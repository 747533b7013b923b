"""The ways in which a name can fail to pick out an object."""

from __future__ import annotations

from robostream_bt.errors import InputError


class NothingFitsError(InputError):
    """A name fits no object of the graph. A model may see what is meant."""


class AmbiguousNameError(InputError):
    """A name fits the objects with these ``ids``, and one is needed."""

    name: str = ""
    ids: tuple[str, ...] = ()


class NotInViewError(InputError):
    """A name is understood, and fits no object that has been seen."""

    name: str = ""

    def about(self, name: str) -> NotInViewError:
        self.name = name
        return self


class UnclearError(NotInViewError):
    """A name fits several objects, of which a better view may show that some are something else."""
