"""What memlint raises on purpose."""


class MemlintError(Exception):
    """memlint could not do its job. The message names the cause and what to do."""


class MissingPath(MemlintError):
    """A PATH that does not exist, and so may have been meant as something else."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path or repr(path)}: no such file or folder")
        self.path = path
