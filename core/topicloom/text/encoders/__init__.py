"""Sentence encoders: a vector for each text, close to those of texts that mean the same."""
