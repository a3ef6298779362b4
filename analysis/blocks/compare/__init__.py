"""Compare Responses: one question broken down by another."""
