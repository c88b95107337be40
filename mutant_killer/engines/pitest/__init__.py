"""Pitest, for Java and Kotlin: the build tool describes the project, and we drive PIT."""
