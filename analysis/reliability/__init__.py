"""What the blocks about a graded test or a scale share: its items, and words for alpha."""
