"""`--lsp`, whose library is an extra."""

import gc
import os
from importlib.util import find_spec

from memlint.cli.failure import explain_failure
from memlint.errors import MemlintError
from memlint.project.request import Request


def run_language_server(request: Request, follows_date: bool) -> int:
    if find_spec("pygls") is None:
        raise MemlintError(
            "--lsp needs the extra `lsp`. Install memlint with it: `pip install '.[lsp]'` in a clone, or "
            "`pip install 'agent-memlint[lsp] @ git+URL'` with its repository's URL."
        )
    from memlint.lsp.server import serve

    # Unlike a single run, a server has garbage to collect: each edit leaves its trees behind, and they hold cycles.
    gc.set_threshold(20_000, 5, 2)
    # Each project is read from its own folder.
    config = request.config_file and os.path.realpath(request.config_file)
    harness = request.harness
    if harness and harness != "auto":
        harness = os.path.abspath(os.path.expanduser(harness))
    return serve(request._replace(config_file=config, harness=harness), follows_date, explain_failure)
