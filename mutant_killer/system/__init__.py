"""Processes, git and folders."""
