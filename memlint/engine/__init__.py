"""Runs a lint: builds the trees, runs the rules, then suppresses, subtracts the base and masks, each once."""
