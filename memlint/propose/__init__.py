"""Fixes and operations, applied in memory and written out as one git patch."""
