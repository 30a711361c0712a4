"""Drift between the index and the notes."""
