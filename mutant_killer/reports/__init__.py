"""Reading the mutation tools' reports, and reading and writing our own results."""
