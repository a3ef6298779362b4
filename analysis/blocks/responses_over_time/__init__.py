"""Responses over Time."""
