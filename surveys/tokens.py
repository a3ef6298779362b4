"""The first migration looks for this function here, and a released migration is never edited."""

from common.tokens import new_token

__all__ = ["new_token"]
