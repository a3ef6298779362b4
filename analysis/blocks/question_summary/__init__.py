"""Question Summary."""
