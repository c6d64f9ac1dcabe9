"""Gathering a project's results."""
