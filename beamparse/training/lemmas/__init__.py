"""Learning lemma rules and the lexicon."""
