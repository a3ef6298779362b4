"""Rater Agreement."""
