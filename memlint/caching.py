"""Keeps what is worked out from a snapshot, a document or a tree for as long as that lives."""

from collections.abc import Callable
from typing import Any, Self, TypeVar, TypeVarTuple

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Cached:
    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, compute: Callable[[Self, *Ts], T], *arguments: *Ts) -> T:
        """`compute(self, *arguments)`, worked out once however many callers ask."""
        if (key := (compute, arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result
