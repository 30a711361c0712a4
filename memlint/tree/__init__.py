"""A memory tree with its links and index resolved once, for every rule to share."""
