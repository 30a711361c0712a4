"""What `--summary` and `--graph` show: the state of each tree, what a change did to it, and its links."""
