"""How a question, its key and its answers are read from a file."""
