"""Regular expressions that compile on first use. A run needs few of them, and compiling all is a fifth of start-up."""

import re
from functools import cache
from typing import Any, cast

# For a pattern written where it is used.
compiled = cache(re.compile)


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        # Stored, so that the next call goes straight to the compiled pattern's method.
        method = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return method


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """For a pattern kept as a constant."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
