"""Item Analysis."""
