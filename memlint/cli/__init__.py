"""The command line. Imports wait until they are needed, since the hook starts this on every commit."""

import gc
import os
import sys


def start() -> None:
    """The program. It makes many small objects and next to no garbage, so none is collected or freed at the end."""
    gc.set_threshold(2_000_000, 5, 5)
    # Every write is flushed as it is made.
    os._exit(main())


def main(arguments: list[str] | None = None) -> int:
    """The one error boundary."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if "--pre-commit" in arguments:
            from memlint.cli.shortcut import commit_is_harmless

            if commit_is_harmless(arguments):
                return 0
        if arguments == ["--agent-hook"]:
            from memlint.cli.agent_hook import run_agent_hook

            return run_agent_hook()
        from memlint.cli.commands import run

        return run(arguments)
    except KeyboardInterrupt:
        return 130
    except SystemExit:
        raise
    except BaseException as error:  # a panic in a Rust extension is no Exception
        from memlint.cli.failure import explain_failure

        explain_failure(error, arguments)
        # To an agent's hook, 2 means "show this to the model".
        return 1 if "--agent-hook" in arguments else 2
