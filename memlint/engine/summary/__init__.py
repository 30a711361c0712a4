"""What `--summary` shows: the state of each tree, and what a change did to it."""
