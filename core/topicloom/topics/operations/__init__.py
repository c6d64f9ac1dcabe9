"""Fitting, steering and questioning the topics of a project."""
