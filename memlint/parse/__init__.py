"""Bytes in, a Document out. Nothing here does I/O or knows a file's path."""
