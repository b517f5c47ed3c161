"""A model's networks at work: from words to their analysis."""
