"""The people who work on a survey."""
