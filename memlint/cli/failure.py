"""Says why a run failed, without repeating a secret."""

import os
import traceback
from collections.abc import Sequence

from memlint import __version__
from memlint.cli.streams import say
from memlint.errors import MemlintError, MissingPath


def explain_failure(error: BaseException, arguments: Sequence[str] = ()) -> None:
    if isinstance(error, MemlintError | OSError):
        from memlint.engine.masking import mask_unknown

        cause = f"{error.filename or 'system call'}: {error.strerror}" if isinstance(error, OSError) else str(error)
        if isinstance(error, MissingPath):
            from memlint.cli.slips import path_hint

            cause = ". ".join(filter(None, (cause, path_hint(error.path, arguments))))
        say(f"error: {mask_unknown(cause)}")
    elif isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
        say("error: out of memory. Name a smaller PATH, or lower `max-file-bytes` under [limits].")
    elif isinstance(error, ImportError):
        say(f"error: cannot load `{error.name or 'a dependency'}`. Install memlint again, with its dependencies.")
    else:
        # An exception's own text may quote a note, so only its type and place are given.
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "memlint" in frame.filename]
        where = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames[-5:]))
        say(f"error: internal fault in memlint {__version__}: {type(error).__name__} at {where}. Please report it.")
