"""`--summary` in each of its formats. Text and Markdown set out the same sections."""
