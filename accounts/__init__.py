"""Users: signing in, invitations, passwords and API tokens."""
