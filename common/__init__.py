"""Code that any package may use, and that depends on no model."""
