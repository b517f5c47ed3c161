"""Training with thinc. Inference never imports it."""
