"""A chart as a picture, redrawn from its markup, so that a new chart needs no code here."""
