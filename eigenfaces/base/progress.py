"""How a long job tells its caller how far it has got."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Sequence[T], description: str, /) -> Iterable[T]:
        """Pass ``steps`` through, showing how many have been taken."""


def quietly(steps: Sequence[T], description: str, /) -> Iterable[T]:
    """Show nothing."""
    return steps
