"""Code that runs in other interpreters, and so imports nothing of ours."""
