"""Importing into a project, and exporting from it."""
