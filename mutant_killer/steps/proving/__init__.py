"""The five rules of a proven test, checked by code."""
