"""Things that must not be published."""
