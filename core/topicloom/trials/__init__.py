"""Measuring models, choosing their settings, and simulating answers."""
