"""What a run is told to do: limits, profiles, and the config file."""
