"""Settings files on disk."""

from memlint.errors import MemlintError
from memlint.settings.limits import Limits

_MOST_BYTES = Limits().max_file_bytes


def read_file(path: str) -> bytes | None:
    """None when it is absent."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise MemlintError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise MemlintError(f"{path} is over {_MOST_BYTES:,} bytes, which is too large for a settings file")
    return data
