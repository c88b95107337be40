"""Sharing one mutation run between several machines."""
