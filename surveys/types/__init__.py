"""The question types. Adding one takes a module here and its templates."""
