"""Rewrite a treebank's sentences as the text that people have, so that a segmenter learns what treebanks lack.

Each rewrite knows its own tokens and sentence ends, and takes its words from the training data, in any language.
"""
