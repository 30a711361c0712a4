"""What a Memex workspace asks of its decisions log and closets."""
