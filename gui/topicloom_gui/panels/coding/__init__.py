"""The Coding panel."""
