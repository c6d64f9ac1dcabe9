"""Searching and reading texts."""
