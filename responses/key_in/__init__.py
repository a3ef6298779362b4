"""Keying in ratings from paper."""
