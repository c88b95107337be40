"""What each command does, in plain functions."""
