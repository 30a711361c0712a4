"""Keeps what is worked out from a snapshot, a document or a tree for as long as that lives."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, TypeVarTuple, cast

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Method = TypeVar("Method", bound=Callable[..., object])

__all__ = ["Cached", "cached_method", "cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """Like the one in `functools`, without the lock that doubles its cost in Python 3.11. For numerous objects."""

        def __init__(self, compute):
            self._compute = compute

        def __set_name__(self, owner, name):
            self._name = name

        def __get__(self, instance, owner):
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._compute(instance)
            return value


def cached_method(method: Method) -> Method:
    """Like `functools.cache`, but the results go with their object, where that would keep both for ever."""
    return cast("Method", cached_property(lambda self: cache(method.__get__(self))))


class Cached:
    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, compute: Callable[[Self, *Ts], T], *arguments: *Ts) -> T:
        """`compute(self, *arguments)`, worked out once however many callers ask."""
        if (key := (compute, arguments) if arguments else compute) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result
