"""Trials on a project's texts, with their results kept in its file."""
