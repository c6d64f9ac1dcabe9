"""Answering pairs, reviewing the answers, and checking quality."""
