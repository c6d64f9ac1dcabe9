"""Sending each import and export to the area that it belongs to."""
