"""A read-only linter for the Markdown memory that coding agents keep."""

# The hook imports this package on every commit, so the API loads on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.api import lint
    from memlint.errors import MemlintError
    from memlint.report import Finding, Report

__version__ = "1.2.0"
__all__ = ["Finding", "MemlintError", "Report", "__version__", "lint"]

_HOMES = {"lint": "api", "MemlintError": "errors", "Finding": "report", "Report": "report"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'memlint' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"memlint.{_HOMES[name]}"), name)
