"""Notes that are malformed, or cannot be read at all."""
