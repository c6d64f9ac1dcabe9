"""Sharing a project's pairs and rounds, and collecting the answers."""
