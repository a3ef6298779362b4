"""Pass Decisions."""
