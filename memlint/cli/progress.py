"""A status line on the terminal, for a run that takes a while."""

import os
import sys
import time
from threading import Event, Thread

from memlint.cli.streams import write_text
from memlint.engine.masking import mask_unknown
from memlint.wording import printable

DELAY_SECONDS = 2.0
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, enabled: bool) -> None:
        self._step = "starting"
        self._done = Event()
        is_terminal = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._thread = Thread(target=self._show, daemon=True) if enabled and is_terminal else None

    def update(self, step: str) -> None:
        self._step = step

    def __enter__(self) -> "Progress":
        if self._thread:
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        if self._thread:
            self._thread.join()

    def _show(self) -> None:
        started = time.monotonic()
        if self._done.wait(DELAY_SECONDS):
            return
        while True:
            step = printable(mask_unknown(self._step))[:60]
            write_text(sys.stderr, f"{_CLEAR_LINE}memlint: {step} ({time.monotonic() - started:.0f}s)")
            if self._done.wait(0.25):
                write_text(sys.stderr, _CLEAR_LINE)
                return
