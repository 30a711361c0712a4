"""Notes that time has overtaken."""
