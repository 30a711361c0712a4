"""Links that lead nowhere, or not quite where they say."""
