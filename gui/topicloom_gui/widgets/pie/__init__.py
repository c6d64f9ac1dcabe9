"""Entering and showing proportions as pies."""
