"""Item Response Theory."""
