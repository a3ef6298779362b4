"""Fairness: whether a question works differently for one group."""
