"""The steps of action.yml. They need only the standard library, and use memlint through its command line."""

import sys

import base
import install
import lint
import runner
import verdict

STEPS = {"install": install.main, "base": base.main, "lint": lint.main, "verdict": verdict.main}

try:
    STEPS[sys.argv[1]]()
except runner.StepFailed as failure:
    runner.annotate("error", str(failure))
    sys.exit(1)
