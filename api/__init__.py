"""Every endpoint of the REST API. Each is thin, and calls what the pages call."""
