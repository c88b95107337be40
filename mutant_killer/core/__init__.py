"""Values, rules and protocols. Nothing here does I/O."""
