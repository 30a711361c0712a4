"""The worksheet of `--audit`: the lines that a reader should check, each with its evidence. A lint never loads it."""
