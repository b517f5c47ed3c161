"""Words, trees, chunks and results as plain data."""
