"""The Share page: links, access settings and the roster."""
