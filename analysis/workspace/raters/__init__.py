"""Rater Agreement's own page, and the ways to set up a study of raters."""
