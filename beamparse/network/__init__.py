"""The network at inference: attributes, encoder, taggers, scorers and lemmas."""
