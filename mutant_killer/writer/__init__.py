"""Claude as the writer of tests, and its prompts."""
