"""Guided topics: clusters of sentence embeddings, in which an answer moves a neighbourhood."""
