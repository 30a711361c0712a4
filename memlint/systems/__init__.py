"""Where each memory system keeps its trees, and what its own settings say."""
