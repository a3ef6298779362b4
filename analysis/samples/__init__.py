"""The responses that a page reads: its filter, its groups, and what a shared link hides."""
