"""Likert Chart."""
