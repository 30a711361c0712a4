"""Where files come from: the disk, git's index, a commit, history. All of memlint's input happens here."""
