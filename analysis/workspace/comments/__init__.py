"""The page for reading and tagging written answers."""
