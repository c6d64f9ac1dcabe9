"""Comparing runs, and choosing their settings."""
