import secrets


def new_token() -> str:
    """128 random bits, for a link that must not be guessable."""
    return secrets.token_urlsafe(16)
