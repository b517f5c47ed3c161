"""Training a small model on text that a transformer has labelled."""
