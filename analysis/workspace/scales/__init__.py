"""The pages on which named scales are defined."""
