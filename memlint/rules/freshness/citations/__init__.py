"""Notes that cite a path, a task or a symbol which the repository had, and has lost."""
