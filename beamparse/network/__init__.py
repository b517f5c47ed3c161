"""The network at inference: attributes, encoder, scorers and their arithmetic."""
