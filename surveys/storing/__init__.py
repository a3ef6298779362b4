"""Every write to responses, one at a time or in batches."""
