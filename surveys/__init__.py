"""Surveys and their responses: the models, building, sharing and taking."""
