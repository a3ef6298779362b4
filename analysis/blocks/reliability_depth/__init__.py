"""Reliability in depth."""
