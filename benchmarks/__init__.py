"""Times mutant-killer against the tools that it drives. See README.md in this folder."""
