"""Gradle as a build tool for Pitest."""
