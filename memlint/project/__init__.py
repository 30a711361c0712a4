"""A run's workspace, config and bases: read once, and never changed."""
