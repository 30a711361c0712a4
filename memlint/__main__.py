import sys

from memlint.cli import start

sys.exit(start())
