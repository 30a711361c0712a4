from memlint.cli import start

start()
