"""Rounds and annotators in a project, and aggregating a bare file."""
