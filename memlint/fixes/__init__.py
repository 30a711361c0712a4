"""Pure edits: each is a function of a tree, and the same whichever was asked for first."""
