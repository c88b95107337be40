"""The loop that turns uncaught mutants into proven tests."""
