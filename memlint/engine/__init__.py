"""From a snapshot to findings: runs the rules, then suppresses, subtracts the base and masks, each once."""
