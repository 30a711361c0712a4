"""Notes that say the same thing."""
