"""The one exception that memlint raises on purpose."""


class MemlintError(Exception):
    """memlint could not do its job. The message names the cause and what to do."""
