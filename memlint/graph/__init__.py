"""Trees, their notes and index, and every reference with its reverse edge: worked out once, for all rules."""
