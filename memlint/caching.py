"""Keeps what is worked out from a snapshot, a document or a tree for as long as that lives."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Self, TypeVar, TypeVarTuple, cast

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Method = TypeVar("Method", bound=Callable[..., object])


def cached_method(method: Method) -> Method:
    """Like `functools.cache`, but the results go with their object, where that would keep both for ever."""
    return cast("Method", cached_property(lambda self: cache(method.__get__(self))))


class Cached:
    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, compute: Callable[[Self, *Ts], T], *arguments: *Ts) -> T:
        """`compute(self, *arguments)`, worked out once however many callers ask."""
        if (key := (compute, arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result
