"""Says why a run failed, without repeating a secret."""

import os
import traceback

from memlint import __version__
from memlint.cli.streams import say
from memlint.engine.masking import mask_unknown
from memlint.errors import MemlintError


def explain_failure(error: Exception) -> None:
    if isinstance(error, MemlintError):
        message = str(error)
    elif isinstance(error, MemoryError):
        message = "out of memory. Name a smaller PATH, or lower `max-file-bytes` under [limits]."
    elif isinstance(error, OSError):
        message = f"{error.filename or 'system call'}: {error.strerror}"
    else:
        # An exception's own text may quote a note, so only its type and place are given.
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "memlint" in frame.filename]
        where = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames[-5:]))
        message = f"internal fault in memlint {__version__}: {type(error).__name__} at {where}. Please report it."
    say(f"error: {mask_unknown(message)}")
