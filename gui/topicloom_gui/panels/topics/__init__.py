"""Seeing and steering topics."""
