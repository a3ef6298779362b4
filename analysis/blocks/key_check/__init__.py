"""Key Check."""
