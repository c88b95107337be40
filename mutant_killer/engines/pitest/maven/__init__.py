"""Maven, as one of the build tools."""
